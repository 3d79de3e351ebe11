import type { Declaration } from '../../expr/declaration.js';
import { mirrored } from './measures.js';
import { eitherWay, pattern, when, within } from './pattern.js';

/** The sign of a candle's colour, if the last one had the other. */
const TURNS = /* @__PURE__ */ eitherWay('white && black1');
const TURNS_WEAKLY = /* @__PURE__ */ eitherWay('white && black1', 80);
/** For a body within the last one, the opposite of that one's colour. */
const HARAMI = 'IF(top < top1 && bottom > bottom1, IF(black1, 100, -100), IF(black1, 80, -80))';
/** A white candle that opens below a long black one. */
const REBOUND = 'open < low1 && black1 && long1 && white';
const KICK = 'low > high1 && black1 && white && marubozu1 && marubozu';

/** Patterns of two candles. */
export const CANDLE_PAIRS: readonly Declaration[] = [
  pattern({
    name: 'CDLENGULFING',
    description: 'Engulfing: a body that covers the last one, of the other colour. It is ±80 if they share an end.',
    keywords: 'outside bullish bearish reversal',
    lookback: 2,
    signal: when(
      'top >= top1 && bottom <= bottom1',
      when('top > top1 && bottom < bottom1', TURNS, when('top > top1 || bottom < bottom1', TURNS_WEAKLY)),
    ),
  }),
  pattern({
    name: 'CDLHARAMI',
    description: 'Harami: a short body within a long one, against which it signals. It is ±80 if they share an end.',
    keywords: 'inside pregnant bullish bearish reversal',
    lookback: 11,
    signal: when('top <= top1 && bottom >= bottom1 && long1 && !long', HARAMI),
  }),
  pattern({
    name: 'CDLHARAMICROSS',
    description: 'Harami cross: a doji within a long body, against which it signals. It is ±80 if they share an end.',
    keywords: 'inside petrifying bullish bearish reversal',
    lookback: 11,
    signal: when('doji && top <= top1 && bottom >= bottom1 && long1', HARAMI),
  }),
  pattern({
    name: 'CDLHOMINGPIGEON',
    description: 'Homing pigeon: a short black body within a long black one.',
    keywords: 'bullish reversal',
    lookback: 11,
    signal: when('open < open1 && close > close1 && black && black1 && long1 && !long', 100),
  }),
  pattern({
    name: 'CDLMATCHINGLOW',
    description: 'Matching low: two black candles with about the same close.',
    keywords: 'bullish reversal',
    lookback: 6,
    signal: when(`${within('close', 'equal1', 'close1')} && black1 && black`, 100),
  }),
  pattern({
    name: 'CDLCOUNTERATTACK',
    description: 'Counterattack: two long candles of opposite colours, with about the same close.',
    keywords: 'meeting lines bullish bearish reversal',
    lookback: 11,
    signal: when(`${within('close', 'equal1', 'close1')} && long1 && long`, TURNS),
  }),
  pattern({
    name: 'CDLSEPARATINGLINES',
    description: 'Separating lines: a belt hold from about the same open as the last candle, of the other colour.',
    keywords: 'bullish bearish continuation',
    lookback: 11,
    signal: when(within('open', 'equal1', 'open1'), eitherWay('shavenBottom && black1 && white && long')),
  }),
  pattern({
    name: 'CDLPIERCING',
    description:
      'Piercing line: a long white candle opens below a long black one, and closes in the upper half of its body.',
    keywords: 'bullish reversal',
    lookback: 11,
    signal: when(`${REBOUND} && long && close > close1 + 0.5 * body1 && close < open1`, 100),
  }),
  pattern({
    name: 'CDLDARKCLOUDCOVER',
    description: 'Dark cloud cover: a black candle opens above a long white one, and closes deep in its body.',
    keywords: 'bearish reversal',
    lookback: 11,
    penetration: 0.5,
    signal: when(`${mirrored(REBOUND)} && close < close1 - penetration * body1 && close > open1`, -100),
  }),
  pattern({
    name: 'CDLONNECK',
    description: 'On neck: a white candle opens below a long black one, and closes at about its low.',
    keywords: 'bearish continuation',
    lookback: 11,
    signal: when(`${REBOUND} && ${within('close', 'equal1', 'low1')}`, -100),
  }),
  pattern({
    name: 'CDLINNECK',
    description: 'In neck: a white candle opens below a long black one, and closes just inside its body.',
    keywords: 'bearish continuation',
    lookback: 11,
    signal: when(`${REBOUND} && close >= close1 && close <= close1 + equal1`, -100),
  }),
  pattern({
    name: 'CDLTHRUSTING',
    description: 'Thrusting: a white candle opens below a long black one, and closes in the lower half of its body.',
    keywords: 'bearish continuation',
    lookback: 11,
    signal: when(`${REBOUND} && close > close1 + equal1 && close <= close1 + 0.5 * body1`, -100),
  }),
  pattern({
    name: 'CDLKICKING',
    description: 'Kicking: a marubozu that gaps clear of one of the other colour.',
    keywords: 'kicker bullish bearish reversal',
    lookback: 11,
    signal: eitherWay(KICK),
  }),
  pattern({
    name: 'CDLKICKINGBYLENGTH',
    description: 'Kicking by length: the same two candles as in CDLKICKING. The sign is the colour of the longer.',
    keywords: 'kicker marubozu',
    lookback: 11,
    signal: when(`${KICK} || ${mirrored(KICK)}`, when('body > body1', 'signOfColour', when('white1', 100, -100))),
  }),
];
