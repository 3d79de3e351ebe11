import type { Declaration } from '../expr/declaration.js';
import { composed, part, period, series } from './parameters.js';

const category = 'Volume';

export const VOLUME: readonly Declaration[] = [
  // Where the close lies in its bar, from -1 to 1.
  part('_LOCATION', series('high', 'low', 'close'), { kind: 'row', kernel: 'closeLocation' }),
  // The money flow index of a price.
  part('_MFI', series('price', 'volume', 'n'), {
    kind: 'formula',
    formula: '_SHARE((price > LAG(price)) * (price * volume), (price != LAG(price)) * (price * volume), n, 100)',
  }),
  {
    name: 'MFI',
    category,
    description: 'The money flow index, from 0 to 100.',
    example: 'MFI(High, Low, Close, Volume, 14)',
    parameters: [...series('high', 'low', 'close', 'volume'), period('n', 14)],
    body: composed('_MFI((high + low + close) / 3, volume, n)'),
  },
  {
    name: 'OBV',
    category,
    description: 'On-balance volume: the running sum of volume, signed by the move of the close.',
    example: 'OBV(Close, Volume)',
    parameters: series('close', 'volume'),
    // The first close counts as a rise, and a missing one makes its row missing.
    body: composed("CUMSUM(COALESCE(SIGN(close - LAG(close, gaps = 'skip')), 1 + 0 * close) * volume)"),
  },
  {
    name: 'AD',
    category,
    description: "Chaikin's accumulation and distribution line.",
    example: 'AD(High, Low, Close, Volume)',
    parameters: series('high', 'low', 'close', 'volume'),
    body: composed('CUMSUM(_LOCATION(high, low, close) * volume)'),
  },
  {
    name: 'ADOSC',
    category,
    description: "Chaikin's oscillator: a fast EMA of AD less a slow one.",
    example: 'ADOSC(High, Low, Close, Volume, 3, 10)',
    parameters: [...series('high', 'low', 'close', 'volume'), period('fast', 3), period('slow', 10)],
    body: composed('EMA(AD(high, low, close, volume), fast) - EMA(AD(high, low, close, volume), slow)'),
  },
];
