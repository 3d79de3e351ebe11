import type { Declaration } from '../expr/declaration.js';
import { FunctionTable } from '../expr/function-table.js';
import { AGGREGATES } from './aggregates.js';
import { NUMERIC_FUNCTIONS } from './numeric.js';
import { REGULAR_EXPRESSIONS } from './regular-expressions.js';
import { SQL_WINDOWS } from './sql-windows.js';
import { TEXT_FUNCTIONS } from './text.js';
import { TIME_FUNCTIONS } from './time.js';
import { TIME_PATTERNS } from './time-patterns.js';
import { TYPE_FUNCTIONS } from './types.js';

/** Every function that comes with the library, in the order of the reference page. */
export const DECLARATIONS: readonly Declaration[] = [
  ...NUMERIC_FUNCTIONS,
  ...TEXT_FUNCTIONS,
  ...REGULAR_EXPRESSIONS,
  ...TIME_FUNCTIONS,
  ...TIME_PATTERNS,
  ...TYPE_FUNCTIONS,
  ...AGGREGATES,
  ...SQL_WINDOWS,
];

/** The same, by name. */
export const BUILT_INS: FunctionTable = new FunctionTable(DECLARATIONS);
