import type { Declaration } from '../../expr/declaration.js';
import { eitherWay, pattern, when, within } from './pattern.js';

/** The last candle was black, and gapped up from a long white one. */
const CROW = 'gapsUp1 && black1 && white2 && long2';

/** Patterns that tell what became of a gap between two bodies. */
export const GAP_PATTERNS: readonly Declaration[] = [
  pattern({
    name: 'CDL2CROWS',
    description:
      'Two crows: a black candle gaps up from a long white one, and another opens in its body and closes in the first.',
    keywords: 'bearish reversal',
    lookback: 12,
    signal: when(`${CROW} && black && opensInBody && close > open2 && close < close2`, -100),
  }),
  pattern({
    name: 'CDLUPSIDEGAP2CROWS',
    description:
      'Upside gap two crows: a short black candle gaps up from a long white one, and another engulfs it but leaves the gap open.',
    keywords: 'bearish reversal',
    lookback: 12,
    signal: when(`${CROW} && !long1 && black && open > open1 && close < close1 && close > close2`, -100),
  }),
  pattern({
    name: 'CDLGAPSIDESIDEWHITE',
    description:
      'Side-by-side white lines: two white candles of about one size and open, beyond a gap whose direction is the sign.',
    keywords: 'upgap downgap bullish bearish continuation',
    lookback: 7,
    signal: when(
      `${within('open', 'equal1', 'open1')} && ${within('body', 'near1', 'body1')} && white1 && white`,
      eitherWay('gapsUp1 && bottom > top2'),
    ),
  }),
  pattern({
    name: 'CDLTASUKIGAP',
    description:
      'Tasuki gap: a candle gaps on, and one of about its size and the other colour goes back into the gap without closing it.',
    keywords: 'upside downside bullish bearish continuation',
    lookback: 7,
    signal: eitherWay(`gapsUp1 && white1 && black && opensInBody && close < open1 && close > top2
      && body < body1 + near1 && body > body1 - near1`),
  }),
  pattern({
    name: 'CDLXSIDEGAP3METHODS',
    description:
      'Gap three methods: two candles of one colour with a gap between them, and one of the other that closes it.',
    keywords: 'upside downside bullish bearish continuation',
    lookback: 2,
    signal: eitherWay('gapsUp1 && white2 && white1 && black && opensInBody && close > open2 && close < close2'),
  }),
  pattern({
    name: 'CDLBREAKAWAY',
    description:
      'Breakaway: a long candle, three that gap and drift further its way, and one that turns and closes in the gap.',
    keywords: 'bullish bearish reversal',
    lookback: 14,
    signal: eitherWay(`gapsDown3 && black4 && long4 && black3 && black1 && white
      && high2 < high3 && low2 < low3 && high1 < high2 && low1 < low2 && close > open3 && close < close4`),
  }),
  pattern({
    name: 'CDLMATHOLD',
    description:
      'Mat hold: a long white candle, three short ones that gap up and sink a little way into it, and a white one that closes above them.',
    keywords: 'bullish continuation',
    lookback: 14,
    penetration: 0.5,
    signal: when(
      `gapsUp3 && white4 && long4 && black3 && short3 && short2 && short1 && top2 < open3 && top1 < top2
      && bottom2 < close4 && bottom2 > close4 - penetration * body4
      && bottom1 < close4 && bottom1 > close4 - penetration * body4
      && white && open > close1 && close > high3 && close > high2 && close > high1`,
      100,
    ),
  }),
];
