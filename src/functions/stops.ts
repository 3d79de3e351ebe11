import type { Declaration, SeriesCall } from '../expr/declaration.js';
import { bounded, period, scanned, series, several } from './parameters.js';

const category = 'Trend';

/** The factors of one side, none of which is above its limit. */
function side(first: number, step: number, limit: number): number[] {
  return [Math.min(first, limit), Math.min(step, limit), limit];
}

/** The settings are the first fields of the kernel in assembly/kernels/parabolic.ts. */
function parabolic(settings: readonly number[]): SeriesCall {
  return { ...scanned('parabolic', { lead: 2, fields: settings.length + 6 }, ...settings), burnIn: 500 };
}

/** Trailing stops, which follow a trend until the price crosses them. */
export const STOPS: readonly Declaration[] = [
  {
    name: 'SAR',
    category,
    description: "Wilder's parabolic stop and reverse. Its factor grows by step with each new extreme, up to limit.",
    keywords: 'psar',
    example: 'SAR(High, Low, 0.02, 0.2)',
    parameters: [...series('high', 'low'), bounded('step', 0, 1, 0.02), bounded('limit', 0, 1, 0.2)],
    body: {
      kind: 'series',
      call: ({ step, limit }) => parabolic([0, 0, 1, ...side(step, step, limit), ...side(step, step, limit)]),
    },
  },
  {
    name: 'SAREXT',
    category,
    description:
      'The parabolic SAR with factors for each side, negative while short. start is the first stop, signed likewise, and each reversal moves the stop away by the fraction offset.',
    example: 'SAREXT(High, Low)',
    parameters: [
      ...series('high', 'low'),
      bounded('start', -Infinity, Infinity, 0),
      bounded('offset', 0, 1, 0),
      bounded('firstLong', 0, 1, 0.02),
      bounded('stepLong', 0, 1, 0.02),
      bounded('limitLong', 0, 1, 0.2),
      bounded('firstShort', 0, 1, 0.02),
      bounded('stepShort', 0, 1, 0.02),
      bounded('limitShort', 0, 1, 0.2),
    ],
    body: {
      kind: 'series',
      call: ({ start, offset, firstLong, stepLong, limitLong, firstShort, stepShort, limitShort }) =>
        parabolic([
          start,
          offset,
          -1,
          ...side(firstLong, stepLong, limitLong),
          ...side(firstShort, stepShort, limitShort),
        ]),
    },
  },
  {
    name: 'SUPERTREND',
    category,
    description:
      'SuperTrend: a stop that trails the median price by width times ATR, and its side, 1 in a rise and -1 in a fall.',
    example: 'SUPERTREND(High, Low, Close, 10, 3)',
    parameters: [...series('high', 'low', 'close'), period('n', 10), bounded('width', 0, Infinity, 3)],
    ...several(
      {
        supertrend: 'IF(trend > 0, RECUR(steps, initial, state = 1), RECUR(steps, initial, state = 2))',
        trend: 'RECUR(steps, initial, state = 3)',
      },
      {
        reach: 'width * ATR(high, low, close, n) + 0 * close',
        floor: 'MEDPRICE(high, low) - reach',
        ceiling: 'MEDPRICE(high, low) + reach',
        initial: '[floor, ceiling, 1]',
        steps: '[lower, upper, IF(PREV(state = 3) > 0, close >= lower, close > upper) * 2 - 1]',
        lower: 'IF(LAG(close) < PREV(state = 1), floor, GREATEST(floor, PREV(state = 1)))',
        upper: 'IF(LAG(close) > PREV(state = 2), ceiling, LEAST(ceiling, PREV(state = 2)))',
      },
    ),
  },
  {
    name: 'CKSP',
    category,
    description:
      'The Chande Kroll stop: the extremes of n rows, moved inwards by width times ATR, at their furthest over a window. With a window of 1 it is the chandelier exit.',
    example: 'CKSP(High, Low, Close, 10, 1, 9)',
    parameters: [
      ...series('high', 'low', 'close'),
      period('n', 10),
      bounded('width', 0, Infinity, 1),
      period('window', 9),
    ],
    ...several(
      {
        highstop: 'MAX(MAX(high, n) - reach, window)',
        lowstop: 'MIN(MIN(low, n) + reach, window)',
      },
      {
        reach: 'width * ATR(high, low, close, n)',
      },
    ),
  },
  {
    name: 'ZIGZAG',
    category,
    description:
      "The zigzag as it was known on each row: the extreme of the current leg, its direction, and that extreme's row, from 0. A leg turns on a move of percent, at least so many rows later. It never repaints.",
    example: 'ZIGZAG(High, Low, 5, 1)',
    parameters: [...series('high', 'low'), bounded('percent', 0, 100, 5), period('least', 1)],
    ...several(
      {
        zigzag: '_AFTER(RECUR(steps, initial, state = 1), low, least)',
        trend: '_AFTER(2 * RECUR(steps, initial, state = 2) - 1, low, least)',
        pivotidx: '_AFTER(RECUR(steps, initial, state = 3), low, least)',
      },
      {
        row: 'CUMSUM(1 + 0 * (high + low)) - 1',
        initial: '[low, 0, row]',
        steps: '[IF(moves, IF(rises, high, low), PREV()), rises, IF(moves, row, PREV(state = 3)) + 0 * row]',
        rose: 'PREV(state = 2)',
        isAbove: 'IF(rose, low > PREV() * (1 - percent / 100), high >= PREV() * (1 + percent / 100))',
        rises: '_SWITCH(least > 1, isAbove, IF(row - PREV(state = 3) >= least, isAbove, rose))',
        moves: 'IF(rises - rose, true, IF(rose, high >= PREV(), low <= PREV()))',
      },
    ),
  },
];
