import { lag, mean, NONE, over, rolling, sum, zip } from '../textbook.js';
import statistics from './statistics.js';

const steps = (holds) => (x, n) => {
  const moves = zip((now, before) => now - before, x, lag(x));
  return rolling(moves, n, (window) => window.every(holds));
};

/** The rows up to `t` on which a condition was true, newest first. */
const events = (condition, t) => [...condition.keys()].filter((row) => row <= t && condition[row]).reverse();

const swing = (side) => (x, left, right) =>
  rolling(x, left + right + 1, (window) => {
    const beats = (value, row) =>
      row <= left ? side * (window[left] - value) >= 0 : side * (window[left] - value) > 0;
    return window.every(beats) ? window[left] : NONE;
  });

function pivots(...bars) {
  const [h, l, c] = bars.map((prices) => lag(prices));
  const level = (formula) => zip((high, low, close) => formula((high + low + close) / 3, high, low), h, l, c);
  return {
    pivot: level((p) => p),
    r1: level((p, _, low) => 2 * p - low),
    s1: level((p, high) => 2 * p - high),
    r2: level((p, high, low) => p + (high - low)),
    s2: level((p, high, low) => p - (high - low)),
    r3: level((p, high, low) => 2 * p - low + (high - low)),
    s3: level((p, high, low) => 2 * p - high - (high - low)),
  };
}

const definitions = {
  CROSSUNDER: (a, b) => statistics.CROSSOVER.series(b, a),
  RISING: steps((move) => move > 0),
  FALLING: steps((move) => move < 0),
  BARSSINCE: (condition) => condition.map((_, t) => t - events(condition, t)[0]),
  VALUEWHEN: (condition, x, occurrence) =>
    x.map((_, t) => x[events(condition, t)[occurrence]]).map((value) => (Number.isFinite(value) ? value : NONE)),
  PIVOTHIGH: swing(1),
  PIVOTLOW: swing(-1),
  PIVOTS: pivots,
  TS_ZSCORE: (x, n, minPeriods) => {
    const deviation = (w) => Math.sqrt(sum(w.map((value) => (value - mean(w)) ** 2)) / (w.length - 1));
    return zip(
      (value, centre, spread) => over(value - centre, spread),
      x,
      rolling(x, n, mean, minPeriods),
      rolling(x, n, deviation, minPeriods),
    );
  },
};

export default Object.fromEntries(Object.entries(definitions).map(([name, series]) => [name, { series }]));
