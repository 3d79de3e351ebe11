import type { Declaration } from '../../expr/declaration.js';
import { mirrored } from './measures.js';
import { eitherWay, pattern, when } from './pattern.js';

/** A long white candle closes well into the long black one of two bars before. */
const RECOVERY = 'black2 && long2 && white && long && close > close2 + penetration * body2';
const MORNING = `gapsDown1 && ${RECOVERY}`;

/** Patterns around a star: a small body that has gapped away from the one before. */
export const STARS: readonly Declaration[] = [
  pattern({
    name: 'CDLDOJISTAR',
    description: 'Doji star: a doji that gaps on from a long candle, against which it signals.',
    keywords: 'bullish bearish reversal',
    lookback: 11,
    signal: eitherWay('gapsDown && doji && black1 && long1'),
  }),
  pattern({
    name: 'CDLMORNINGSTAR',
    description:
      'Morning star: a long black candle, a short one that gaps down, and a white one that closes well into the first.',
    keywords: 'bullish reversal',
    lookback: 12,
    penetration: 0.3,
    signal: when(`${MORNING} && !long1`, 100),
  }),
  pattern({
    name: 'CDLEVENINGSTAR',
    description:
      'Evening star: a long white candle, a short one that gaps up, and a black one that closes well into the first.',
    keywords: 'bearish reversal',
    lookback: 12,
    penetration: 0.3,
    signal: when(`${mirrored(MORNING)} && !long1`, -100),
  }),
  pattern({
    name: 'CDLMORNINGDOJISTAR',
    description: 'Morning doji star: a morning star whose middle candle is a doji.',
    keywords: 'bullish reversal',
    lookback: 12,
    penetration: 0.3,
    signal: when(`${MORNING} && doji1`, 100),
  }),
  pattern({
    name: 'CDLEVENINGDOJISTAR',
    description: 'Evening doji star: an evening star whose middle candle is a doji.',
    keywords: 'bearish reversal',
    lookback: 12,
    penetration: 0.3,
    signal: when(`${mirrored(MORNING)} && doji1`, -100),
  }),
  pattern({
    name: 'CDLABANDONEDBABY',
    description:
      'Abandoned baby: a morning or evening doji star whose doji touches neither neighbour, even by its shadows.',
    keywords: 'island bullish bearish reversal',
    lookback: 12,
    penetration: 0.3,
    signal: eitherWay(`high1 < low2 && high1 < low && doji1 && ${RECOVERY}`),
  }),
  pattern({
    name: 'CDLTRISTAR',
    description: 'Tri-star: three dojis, of which the middle one gaps away and the last turns back.',
    keywords: 'bullish bearish reversal',
    lookback: 12,
    signal: when('doji2 && body1 <= tiny2 && body <= tiny2', eitherWay('gapsDown1 && bottom > bottom1')),
  }),
];
