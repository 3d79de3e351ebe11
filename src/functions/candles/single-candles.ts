import type { Declaration } from '../../expr/declaration.js';
import { eitherWay, pattern, when } from './pattern.js';

/** Patterns that are the shape of one candle. */
export const SINGLE_CANDLES: readonly Declaration[] = [
  pattern({
    name: 'CDLDOJI',
    description: 'Doji: a candle that closes about where it opened.',
    keywords: 'indecision cross',
    lookback: 10,
    signal: when('doji', 100),
  }),
  pattern({
    name: 'CDLDRAGONFLYDOJI',
    description: 'Dragonfly doji: a doji at the top of its range, with a shadow below.',
    keywords: 'bullish reversal',
    lookback: 10,
    signal: when('doji && shavenHead && lowerShadow > tiny', 100),
  }),
  pattern({
    name: 'CDLGRAVESTONEDOJI',
    description: 'Gravestone doji: a doji at the bottom of its range, with a shadow above.',
    keywords: 'tombstone bearish reversal',
    lookback: 10,
    signal: when('doji && shavenBottom && upperShadow > tiny', 100),
  }),
  pattern({
    name: 'CDLLONGLEGGEDDOJI',
    description: 'Long-legged doji: a doji with a shadow that is longer than its body.',
    keywords: 'indecision',
    lookback: 10,
    signal: when('doji && (lowerShadow > body || upperShadow > body)', 100),
  }),
  pattern({
    name: 'CDLRICKSHAWMAN',
    description: 'Rickshaw man: a doji near the middle of its range, with long shadows on both sides.',
    keywords: 'indecision',
    lookback: 10,
    signal: when(
      `doji && lowerShadow > body && upperShadow > body
      && bottom <= 0.5 * (high + low) + near && top >= 0.5 * (high + low) - near`,
      100,
    ),
  }),
  pattern({
    name: 'CDLTAKURI',
    description: 'Takuri: a dragonfly doji whose lower shadow is over twice its body.',
    keywords: 'bullish reversal',
    lookback: 10,
    signal: when('doji && shavenHead && lowerShadow > 2 * body', 100),
  }),
  pattern({
    name: 'CDLSPINNINGTOP',
    description: 'Spinning top: a short body between two longer shadows. The sign is its colour.',
    keywords: 'indecision',
    lookback: 10,
    signal: when('upperShadow > body && lowerShadow > body && short', 'signOfColour'),
  }),
  pattern({
    name: 'CDLHIGHWAVE',
    description: 'High wave: a short body between two shadows of over twice its length. The sign is its colour.',
    keywords: 'indecision',
    lookback: 10,
    signal: when('upperShadow > 2 * body && lowerShadow > 2 * body && short', 'signOfColour'),
  }),
  pattern({
    name: 'CDLLONGLINE',
    description: 'Long line: a long body with short shadows. The sign is its colour.',
    keywords: 'long day',
    lookback: 10,
    signal: when('long && upperShadow < usualShadow && lowerShadow < usualShadow', 'signOfColour'),
  }),
  pattern({
    name: 'CDLSHORTLINE',
    description: 'Short line: a short body with short shadows. The sign is its colour.',
    keywords: 'short day',
    lookback: 10,
    signal: when('short && upperShadow < usualShadow && lowerShadow < usualShadow', 'signOfColour'),
  }),
  pattern({
    name: 'CDLMARUBOZU',
    description: 'Marubozu: a long body with next to no shadows. The sign is its colour.',
    keywords: 'shaven bald',
    lookback: 10,
    signal: when('marubozu', 'signOfColour'),
  }),
  pattern({
    name: 'CDLCLOSINGMARUBOZU',
    description: 'Closing marubozu: a long body with next to no shadow beyond its close. The sign is its colour.',
    keywords: 'shaven',
    lookback: 10,
    signal: eitherWay('shavenHead && white && long'),
  }),
  pattern({
    name: 'CDLBELTHOLD',
    description: 'Belt hold: a long body with next to no shadow beyond its open. The sign is its colour.',
    keywords: 'opening marubozu yorikiri reversal',
    lookback: 10,
    signal: eitherWay('shavenBottom && white && long'),
  }),
  pattern({
    name: 'CDLHAMMER',
    description: 'Hammer: a short body on a long lower shadow, near or below the last low.',
    keywords: 'pin bar umbrella bullish reversal',
    lookback: 11,
    signal: when('shavenHead && lowerShadow > body && short && bottom <= low1 + near1', 100),
  }),
  pattern({
    name: 'CDLHANGINGMAN',
    description: 'Hanging man: a short body on a long lower shadow, near or above the last high.',
    keywords: 'pin bar umbrella bearish reversal',
    lookback: 11,
    signal: when('shavenHead && lowerShadow > body && short && bottom >= high1 - near1', -100),
  }),
  pattern({
    name: 'CDLINVERTEDHAMMER',
    description: 'Inverted hammer: a short body that gaps down, under a long upper shadow.',
    keywords: 'pin bar bullish reversal',
    lookback: 11,
    signal: when('gapsDown && shavenBottom && upperShadow > body && short', 100),
  }),
  pattern({
    name: 'CDLSHOOTINGSTAR',
    description: 'Shooting star: a short body that gaps up, under a long upper shadow.',
    keywords: 'pin bar bearish reversal',
    lookback: 11,
    signal: when('gapsUp && shavenBottom && upperShadow > body && short', -100),
  }),
];
