import type { Declaration } from '../expr/declaration.js';
import { composed, series, several } from './parameters.js';

const category = 'Prices of a bar';

/** Prices and levels that are derived from a bar. */
export const PRICES: readonly Declaration[] = [
  {
    name: 'AVGPRICE',
    category,
    description: 'The mean of the four prices.',
    keywords: 'ohlc4',
    example: 'AVGPRICE(Open, High, Low, Close)',
    parameters: series('open', 'high', 'low', 'close'),
    body: composed('(open + high + low + close) * 0.25'),
  },
  {
    name: 'MEDPRICE',
    category,
    description: 'The median price: the middle of the bar.',
    keywords: 'hl2',
    example: 'MEDPRICE(High, Low)',
    parameters: series('high', 'low'),
    body: composed('(high + low) * 0.5'),
  },
  {
    name: 'TYPPRICE',
    category,
    description: 'The typical price: the mean of the high, the low and the close.',
    keywords: 'hlc3',
    example: 'TYPPRICE(High, Low, Close)',
    parameters: series('high', 'low', 'close'),
    body: composed('(high + low + close) / 3'),
  },
  {
    name: 'WCLPRICE',
    category,
    description: 'The weighted close: the mean of the high, the low and twice the close.',
    keywords: 'hlcc4',
    example: 'WCLPRICE(High, Low, Close)',
    parameters: series('high', 'low', 'close'),
    body: composed('(high + low + 2 * close) * 0.25'),
  },
  {
    name: 'HA',
    category,
    description: 'Heikin-Ashi candles.',
    example: 'HA(Open, High, Low, Close)',
    parameters: series('open', 'high', 'low', 'close'),
    ...several({
      haopen: `RECUR([0.5 * (PREV(state = 1) + PREV(state = 2)), haclose], [(open + close) / 2, haclose], gaps =
        'skip')`,
      hahigh: 'GREATEST(high, haopen, haclose)',
      halow: 'LEAST(low, haopen, haclose)',
      haclose: 'AVGPRICE(open, high, low, close)',
    }),
  },
  {
    name: 'PIVOTS',
    category,
    description:
      'The floor pivot, with three levels of resistance and three of support, from the bar on the row before.',
    keywords: 'pivot points standard classic',
    example: 'PIVOTS(High, Low, Close)',
    parameters: series('high', 'low', 'close'),
    ...several(
      {
        pivot: 'LAG(TYPPRICE(high, low, close))',
        r1: '2 * pivot - LAG(low)',
        s1: '2 * pivot - LAG(high)',
        r2: 'pivot + span',
        s2: 'pivot - span',
        r3: 'r1 + span',
        s3: 's1 - span',
      },
      {
        span: 'LAG(high - low)',
      },
    ),
  },
];
