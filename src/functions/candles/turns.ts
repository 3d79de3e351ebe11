import type { Declaration } from '../../expr/declaration.js';
import { mirrored } from './measures.js';
import { eitherWay, pattern, when, within } from './pattern.js';

/**
 * The signal of a false break after `setup`, given as the bullish one. The first close above the inside bar within three bars
 * confirms it, unless another break has come since. That takes two bars, so only the oldest can have been replaced.
 */
function hikkake(setup: string, falseBreak: string): string {
  const broke = (back: number, since = 'true'): string => {
    const bullish = `LAG(${falseBreak}, ${back}) && ${since}`;
    return `LAG(${setup}, ${back}) && (${bullish} || ${mirrored(bullish)})`;
  };
  const signed = (back: number, value: number): string => when(`LAG(high < high1, ${back})`, value, -value);
  const oldest = `${broke(3, 'close > high4 && close1 <= high4 && close2 <= high4')} && !(${broke(1)})`;
  const older = when(broke(2, 'close > high3 && close1 <= high3'), signed(2, 200), when(oldest, signed(3, 200)));
  return when(broke(0), signed(0, 100), when(broke(1, 'close > high2'), signed(1, 200), older));
}

/** Patterns of three or more candles, in which a move is checked and then reversed or taken up again. */
export const CANDLE_TURNS: readonly Declaration[] = [
  pattern({
    name: 'CDL3INSIDE',
    description: 'Three inside up or down: a harami, and a candle that closes beyond the open of its first.',
    keywords: 'confirmed bullish bearish reversal',
    lookback: 12,
    signal: when('top1 < top2 && bottom1 > bottom2 && long2 && !long1', eitherWay('close > open2 && black2 && white')),
  }),
  pattern({
    name: 'CDL3OUTSIDE',
    description: 'Three outside up or down: an engulfing pattern, and a candle that closes further its way.',
    keywords: 'confirmed bullish bearish reversal',
    lookback: 3,
    signal: eitherWay('open1 < close2 && close1 > open2 && black2 && white1 && close > close1'),
  }),
  pattern({
    name: 'CDLSTICKSANDWICH',
    description: 'Stick sandwich: two black candles with about the same close, around a white one that stays above it.',
    keywords: 'bullish reversal',
    lookback: 7,
    signal: when(`low1 > close2 && black2 && white1 && black && ${within('close', 'equal2', 'close2')}`, 100),
  }),
  pattern({
    name: 'CDLUNIQUE3RIVER',
    description:
      'Unique three river: a long black candle, a black one within its body that makes a new low, and a short white one.',
    keywords: 'bottom bullish reversal',
    lookback: 12,
    signal: when(
      `low1 < low2 && close1 > close2 && open1 <= open2 && black1 && black2 && long2
      && white && short && open > low1`,
      100,
    ),
  }),
  pattern({
    name: 'CDLRISEFALL3METHODS',
    description:
      'Rising or falling three methods: a long candle, three short ones that drift back within its range, and a long one that closes beyond it.',
    keywords: 'bullish bearish continuation',
    lookback: 14,
    signal: when(
      'long4 && short3 && short2 && short1 && long',
      eitherWay(`white4 && black3 && black2 && black1 && white
      && bottom3 < high4 && top3 > low4 && bottom2 < high4 && top2 > low4 && bottom1 < high4 && top1 > low4
      && close2 < close3 && close1 < close2 && open > close1 && close > close4`),
    ),
  }),
  pattern({
    name: 'CDLHIKKAKE',
    description:
      'Hikkake: an inside bar and a break out of it, against which it signals. It is ±200 on a close beyond the other side within three bars.',
    keywords: 'inside day false breakout fakey trap',
    lookback: 5,
    signal: hikkake('inside1', 'high < high1 && low < low1'),
  }),
  pattern({
    name: 'CDLHIKKAKEMOD',
    description:
      'Modified hikkake: a hikkake after two inside bars, of which the first closed near the end that breaks. It is ±200 when confirmed.',
    keywords: 'inside day false breakout fakey trap reversal',
    lookback: 10,
    signal: hikkake('inside2 && inside1', 'high < high1 && low < low1 && close2 <= low2 + near2'),
  }),
];
