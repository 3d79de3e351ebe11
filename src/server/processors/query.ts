import type { HistoryOptions, LatestOptions } from '../../api/engine/snapshot.js';
import { QuantframeError } from '../../errors/error.js';
import { type Limits, pastLimit } from '../limits.js';
import { type JsonSchema, objectOf, TEXT } from '../schema.js';
import type { Processor } from './processor.js';

/** The body of `POST /query`. */
export interface QueryRequest
  extends Pick<LatestOptions, 'frame' | 'at' | 'maxAge' | 'sort' | 'limit'>,
    Pick<HistoryOptions, 'from' | 'to'> {
  readonly formula: string | Readonly<Record<string, string>>;
  readonly where?: string;
  readonly ids?: readonly (string | number)[];
  readonly history?: boolean;
  readonly byTime?: boolean;
  readonly by?: string | readonly string[] | Readonly<Record<string, string>>;
}

export const FORMULA: JsonSchema = {
  description: 'One formula, whose result is named value, or several by name.',
  type: ['string', 'object'],
  additionalProperties: TEXT,
  examples: ['DECILE(RSI(Close, 14))'],
};
export const FRAME = { ...TEXT, description: 'The frame whose rows to give, if the columns do not tell.' };
export const MAX_AGE = {
  type: ['number', 'string'],
  minimum: 0,
  description: 'The age after which an id is missing: days, or a length of time such as 5m.',
};
/** The keys that choose and order the rows of a result. */
export const SCREEN: Record<string, JsonSchema> = {
  where: { ...TEXT, description: 'Only the rows where this formula is true.' },
  ids: { type: 'array', items: { type: ['string', 'number'] }, description: 'Only the rows of these ids.' },
  sort: { type: ['string', 'array'], items: TEXT, description: 'Columns to order the rows by, such as rsi desc.' },
  limit: { type: 'integer', minimum: 0, description: 'The most rows to give.' },
};
/** The keys that ask for a row for each time and group. */
export const BY_TIME: Record<string, JsonSchema> = {
  byTime: { type: 'boolean', description: 'Asks for a row for each time, from aggregates across ids.' },
  by: {
    type: ['string', 'array', 'object'],
    items: TEXT,
    additionalProperties: TEXT,
    description: 'With byTime, the keys of groups: a column, a list of columns, or formulas by name.',
  },
};
const time = (description: string): JsonSchema => ({ type: ['string', 'number'], description });

/** Refuses formulas past the limit. */
export function checkLength({ formula, by, where, sort }: QueryRequest, limits: Limits): void {
  const text = [formula, by, where, sort]
    .map((part) => (typeof part === 'object' ? Object.entries(part) : part))
    .join('');
  if (text.length <= limits.formulaLength) return;
  throw pastLimit('FORMULA_TOO_LARGE', 'The formula is too long', limits, 'formulaLength');
}

/** Runs formulas. It uses nothing that your own processors lack. */
export const queryProcessor: Processor<QueryRequest> = {
  description: "Runs formulas, and gives each id's newest values or its history.",
  request: objectOf(
    {
      formula: FORMULA,
      frame: FRAME,
      ...SCREEN,
      ...BY_TIME,
      at: time('Rows after this time do not count.'),
      maxAge: MAX_AGE,
      history: { type: 'boolean', description: 'Asks for a row for each id and time.' },
      from: time('The first time of a history.'),
      to: time('The last time of a history.'),
    },
    ['formula'],
  ),
  pure: true,
  run(request, { snapshot, limits }) {
    checkLength(request, limits);
    const { formula, history, byTime, by, at, maxAge, from, to, ...common } = request;
    if ((history || byTime ? (at ?? maxAge) : (from ?? to)) !== undefined) {
      throw new QuantframeError(
        'BAD_REQUEST',
        'from and to go with "history": true or "byTime": true, and at and maxAge go without them.',
      );
    }
    if (byTime ? history : by !== undefined) {
      throw new QuantframeError('BAD_REQUEST', 'by goes with "byTime": true, and history goes without it.');
    }
    if (byTime) return snapshot.byTime(formula, { ...common, by, from, to });
    return history
      ? snapshot.history(formula, { ...common, from, to })
      : snapshot.latest(formula, { ...common, at, maxAge });
  },
};
