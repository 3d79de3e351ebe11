import type { Declaration, Parameter } from '../expr/declaration.js';
import { MAX_INITIAL_VALUES, MAX_STATES } from '../expr/limits.js';
import { choice } from './parameters.js';

const category = 'Recurrences';
const STATE: Parameter = { name: 'state', kind: 'integer', min: 1, max: MAX_STATES, default: 1, namedOnly: true };

export const RECURRENCES: readonly Declaration[] = [
  {
    name: 'RECUR',
    category,
    description: "Each id's first rows take the initial values, and every later row is step, which can use PREV.",
    example: 'RECUR(GREATEST(0.9 * PREV(1), Close), [Close])',
    parameters: [
      { name: 'step', kind: 'any' },
      { name: 'initial', kind: 'list' },
      STATE,
      { ...choice('type', 'float', 'bigint'), namedOnly: true },
      { name: 'rows', kind: 'integer', min: 1, max: MAX_INITIAL_VALUES, default: 1, namedOnly: true },
    ],
    body: { kind: 'recurrence' },
  },
  {
    name: 'PREV',
    category,
    description: "Within the step of RECUR, the recurrence's own result k rows back.",
    parameters: [{ name: 'k', kind: 'integer', min: 1, max: MAX_INITIAL_VALUES, default: 1 }, STATE],
    body: { kind: 'previous' },
  },
];
