import { ema, lag, NONE, over, rma, rsi, sma, zip } from '../textbook.js';

const known = (f) => ({ row: (...cells) => (cells.some(Number.isNaN) ? NONE : f(...cells)) });
const choose = { row: (condition, a, b) => (Number.isNaN(condition) ? NONE : condition ? a : b) };

function ntile(x, n, ties) {
  const order = [...x.keys()].sort((a, b) => x[b] - x[a] || a - b);
  const sizeOf = (bucket) => Math.floor(x.length / n) + (bucket < x.length % n ? 1 : 0);
  const buckets = Array.from({ length: Math.min(n, x.length) }, (_, bucket) =>
    Array(sizeOf(bucket)).fill(bucket + 1),
  ).flat();
  return x.map((value, i) => buckets[order.findIndex((j) => (ties === 'together' ? x[j] === value : j === i))]);
}

export default {
  '+': known((a, b) => a + b),
  '-': known((a, b) => a - b),
  '*': known((a, b) => a * b),
  '/': known(over),
  '%': known((a, b) => a % b),
  '^': known((a, b) => (a === 0 && b < 0 ? NONE : a ** b)),
  'unary-': known((a) => 0 - a),
  '==': known((a, b) => a === b),
  '!=': known((a, b) => a !== b),
  '<': known((a, b) => a < b),
  '<=': known((a, b) => a <= b),
  '>': known((a, b) => a > b),
  '>=': known((a, b) => a >= b),
  '!': known((a) => !a),
  '&&': { row: (a, b) => (a === 0 || b === 0 ? 0 : known(() => 1).row(a, b)) },
  '||': { row: (a, b) => (a || b ? 1 : known(() => 0).row(a, b)) },
  '?:': choose,
  IF: choose,
  ABS: known(Math.abs),
  SIGN: known(Math.sign),
  SQRT: known(Math.sqrt),
  FLOOR: known(Math.floor),
  CEIL: known(Math.ceil),
  LEAST: known(Math.min),
  GREATEST: known(Math.max),
  CLIP: known((x, low, high) => Math.min(Math.max(x, low), high)),
  COALESCE: { row: (...cells) => cells.find((cell) => !Number.isNaN(cell)) ?? NONE },
  ISNULL: { row: Number.isNaN },
  ISFINITE: { row: Number.isFinite },
  LAG: { series: lag },
  LEAD: { series: (x, n) => lag(x, -n) },
  DIFF: { series: (x, n) => zip((now, then) => now - then, x, lag(x, n)) },
  ROC: { series: (x, n) => zip((now, then) => 100 * (over(now, then) - 1), x, lag(x, n)) },
  SMA: { series: sma },
  EMA: { series: ema },
  RMA: { series: rma },
  RSI: { series: rsi },
  NTILE: { cross: ntile },
  DECILE: { cross: (x, ties) => ntile(x, 10, ties) },
  RANK: { cross: (x) => x.map((value) => 1 + x.filter((other) => other > value).length) },
  PERCENTILE: {
    cross: (x) => x.map((value) => (100 * x.filter((other) => other < value).length) / Math.max(1, x.length - 1)),
  },
};
