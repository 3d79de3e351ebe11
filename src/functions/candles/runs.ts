import type { Declaration } from '../../expr/declaration.js';
import { mirrored } from './measures.js';
import { eitherWay, pattern, when, within } from './pattern.js';

/** Three white candles that close ever higher. */
const ADVANCE = 'white2 && white1 && white && close1 > close2 && close > close1';
/** The last two candles each opened in the white body before, or not far above it. */
const STEPS = 'open1 > open2 && open1 <= close2 + near2 && open > open1 && open <= close1 + near1';
/** Three black candles that close ever lower, each near its low. */
const CROWS = `shavenBottom2 && shavenBottom1 && shavenBottom
  && black2 && black1 && black && close1 < close2 && close < close1`;

/** Patterns that start with three or more candles of one colour. */
export const CANDLE_RUNS: readonly Declaration[] = [
  pattern({
    name: 'CDL3WHITESOLDIERS',
    description:
      'Three white soldiers: three white candles that close ever higher, each near its high, and do not shrink much.',
    keywords: 'advancing bullish reversal',
    lookback: 12,
    signal: when(
      `shavenHead2 && shavenHead1 && shavenHead && ${ADVANCE} && ${STEPS}
      && body1 > body2 - far2 && body > body1 - far1 && long`,
      100,
    ),
  }),
  pattern({
    name: 'CDLADVANCEBLOCK',
    description: 'Advance block: three rising white candles that weaken, by shrinking bodies or growing upper shadows.',
    keywords: 'bearish reversal',
    lookback: 12,
    signal: when(
      `${ADVANCE} && ${STEPS} && long2 && upperShadow2 < usualShadow2 && (
        body1 < body2 - far2 && body < body1 + near1
        || body < body1 - far1
        || body < body1 && body1 < body2 && (upperShadow > usualShadow || upperShadow1 > usualShadow1)
        || body < body1 && upperShadow > body)`,
      -100,
    ),
  }),
  pattern({
    name: 'CDLSTALLEDPATTERN',
    description:
      'Stalled pattern: two long rising white candles, and a short one that rides on the shoulder of the second.',
    keywords: 'deliberation bearish reversal',
    lookback: 12,
    signal: when(
      `shavenHead1 && ${ADVANCE} && long2 && long1 && short
      && open1 > open2 && open1 <= close2 + near2 && open >= close1 - body - near1`,
      -100,
    ),
  }),
  pattern({
    name: 'CDL3BLACKCROWS',
    description:
      'Three black crows: after a white candle, three black ones that each open in the last body and close near their low.',
    keywords: 'bearish reversal',
    lookback: 13,
    signal: when(`${CROWS} && opensInBody1 && opensInBody && white3 && high3 > close2`, -100),
  }),
  pattern({
    name: 'CDLIDENTICAL3CROWS',
    description:
      'Identical three crows: three black candles that each open at about the last close, and close near their low.',
    keywords: 'bearish reversal',
    lookback: 12,
    signal: when(`${CROWS} && ${within('open1', 'equal2', 'close2')} && ${within('open', 'equal1', 'close1')}`, -100),
  }),
  pattern({
    name: 'CDL3STARSINSOUTH',
    description:
      'Three stars in the south: three shrinking black candles with rising lows, of which the last is a small marubozu.',
    keywords: 'bullish reversal',
    lookback: 12,
    signal: when(
      `shavenHead && shavenBottom && inside && short && black && black1 && black2
      && long2 && lowerShadow2 > body2
      && body1 < body2 && open1 > close2 && open1 <= high2 && low1 < close2 && low1 >= low2 && lowerShadow1 > tiny1`,
      100,
    ),
  }),
  pattern({
    name: 'CDL3LINESTRIKE',
    description:
      'Three-line strike: three candles that step one way, which is the sign, and a fourth that takes it all back.',
    keywords: 'bullish bearish continuation',
    lookback: 8,
    signal: eitherWay(`open > close1 && close < open3 && black && LAG(${ADVANCE})
      && open2 >= open3 - near3 && open2 <= close3 + near3 && open1 >= open2 - near2 && open1 <= close2 + near2`),
  }),
  pattern({
    name: 'CDLCONCEALBABYSWALL',
    description:
      'Concealing baby swallow: two black marubozus, a black candle that gaps down but reaches back, and one that covers it whole.',
    keywords: 'bullish reversal',
    lookback: 13,
    signal: when(
      `gapsDown1 && shavenHead3 && shavenBottom3 && shavenHead2 && shavenBottom2
      && black3 && black2 && black1 && black && upperShadow1 > tiny1 && high1 > close2 && high > high1 && low < low1`,
      100,
    ),
  }),
  pattern({
    name: 'CDLLADDERBOTTOM',
    description:
      'Ladder bottom: three falling black candles, a fourth with an upper shadow, and a white one that opens above its body.',
    keywords: 'bullish reversal',
    lookback: 14,
    signal: when(
      `open > open1 && black1 && close > high1 && white && upperShadow1 > tiny1
      && LAG(${mirrored(ADVANCE)}, 2) && open3 < open4 && open2 < open3`,
      100,
    ),
  }),
];
