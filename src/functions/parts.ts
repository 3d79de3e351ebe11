import type { Declaration } from '../expr/declaration.js';
import { bounded, composed, part, period, scanned, series } from './parameters.js';

/** What indicators of many kinds are composed of. */
export const PARTS: readonly Declaration[] = [
  // The first option if k is 0, the second if it is 1, and so on. k is a constant.
  { ...part('_SWITCH', series('k', 'option'), { kind: 'switch' }), variadic: true },
  // A choice among a few whole numbers, by comparisons in which a difference within the margin counts as none.
  part('_DECIDE', series('margin', 'choice'), { kind: 'decision' }),
  // What rounding can put into a sum of a bar's prices. `move` is its close less its open.
  part('_ROUNDING', series('high', 'low', 'move'), { kind: 'row', kernel: 'barRounding' }),
  // The last value before this one. On the first row it is x itself.
  part('_BEFORE', series('x'), composed("COALESCE(LAG(x, gaps = 'skip'), x)")),
  // Zeros, but for the first n, which are missing.
  part('_WAIT', [...series('zeros'), period('n', undefined, 0)], {
    kind: 'series',
    call: ({ n }) => ({ ...scanned('runningSum', { lead: n + 1 }), lookback: n }),
  }),
  // value, on the rows where x is present and has been n times before.
  part('_AFTER', series('value', 'x', 'n'), composed('value + _WAIT(0 * x, n)')),
  // a / b, with a value for where b is zero.
  part('_QUOTIENT', series('a', 'b', 'otherwise'), { kind: 'row', kernel: 'quotientOr' }),
  // Exponential smoothing from the mean of the n values that follow the first `delay`.
  part('_SMOOTH', [...series('x'), bounded('weight', 0, 1), period('n', 1), period('delay', 0, 0)], {
    kind: 'series',
    call: ({ weight, n, delay }) => scanned('smooth', { lead: n + delay, decay: 1 - weight }, weight, delay),
  }),
  // An EMA that starts on the row where one of `start` values would, if that is later.
  part('_LATE_EMA', series('x', 'n', 'start'), composed('_SMOOTH(x, 2 / (n + 1), n, GREATEST(start - n, 0))')),
  // Exponential smoothing with any weight for each row, from the seed of row `lead`.
  part('_ADAPT', [...series('x', 'weight', 'seed'), period('lead', 1)], {
    kind: 'series',
    call: ({ lead }) => scanned('adaptive', { lead }),
  }),
  // The sign of a move, where one that is only rounding counts as none.
  part('_DIRECTION', series('price', 'before'), { kind: 'row', kernel: 'direction' }),
];
