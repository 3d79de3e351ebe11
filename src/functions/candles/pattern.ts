import type { Declaration } from '../../expr/declaration.js';
import { bounded, composed, series } from '../parameters.js';
import { CANDLE_TERMS, mirrored } from './measures.js';

/** What tells one candlestick pattern from another. */
export interface Pattern {
  readonly name: string;
  readonly description: string;
  readonly keywords?: string;
  /** TA-Lib's lookback: how many bars must come before the one on which the pattern ends. */
  readonly lookback: number;
  /** The default of that parameter, if it has one: a share of the first candle's body. */
  readonly penetration?: number;
  /** An IF among its values, in the words of measures.ts. Conditions are tried in order, so a rare one goes first. */
  readonly signal: string;
}

/** A pattern's declaration. Its result is missing unless its bar and those of its lookback have all four prices. */
export function pattern({ name, description, keywords, lookback, penetration, signal }: Pattern): Declaration {
  const prices = series('open', 'high', 'low', 'close');
  return {
    name,
    category: 'Candlestick patterns',
    description,
    keywords,
    example: `${name}(Open, High, Low, Close)`,
    parameters: penetration === undefined ? prices : [...prices, bounded('penetration', 0, Infinity, penetration)],
    body: composed(`_DECIDE(SUM(_ROUNDING(high, low, close - open), ${lookback + 1}), ${signal})`, CANDLE_TERMS),
  };
}

/** A signal that is `value` where a condition holds. */
export function when(condition: string, value: number | string, otherwise: number | string = 0): string {
  return `IF(${condition}, ${value}, ${otherwise})`;
}

/** A signal that is `value` where a condition holds, and its negative where the condition holds upside down. */
export function eitherWay(condition: string, value = 100, otherwise: number | string = 0): string {
  return when(condition, value, when(mirrored(condition), -value, otherwise));
}

/** The condition that `a` is no further than `distance` from `b`. */
export function within(a: string, distance: string, b: string): string {
  return `${a} <= ${b} + ${distance} && ${a} >= ${b} - ${distance}`;
}
