// Slow, plain building blocks for the references. NaN is missing.
export const NONE = Number.NaN;
export const sum = (x) => x.reduce((total, value) => total + value, 0);
export const mean = (x) => (x.every((value) => value === x[0]) ? x[0] : sum(x) / x.length);
export const over = (a, b) => (b === 0 ? NONE : a / b);
export const zip = (f, ...arrays) => arrays[0].map((_, t) => f(...arrays.map((x) => x[t])));
export const lag = (x, n = 1) => x.map((_, t) => x[t - n] ?? NONE);

/** Applies `f` to the rows of `x` that are not missing. */
export function skipping(x, f) {
  const results = f(x.filter((value) => !Number.isNaN(value)));
  return x.map((value) => (Number.isNaN(value) ? NONE : results.shift()));
}

/** `f` of each window of `n` values, computed afresh. It also gets the position of the window's last row. */
export const rolling = (x, n, f) =>
  skipping(x, (v) => v.map((_, t) => (t < n - 1 ? NONE : f(v.slice(t - n + 1, t + 1), t))));

export const sma = (x, n) => rolling(x, n, mean);

export function smoothed(x, n, weight) {
  let level = NONE;
  return skipping(x, (v) =>
    v.map((value, t) => (level = t === n - 1 ? mean(v.slice(0, n)) : weight * value + (1 - weight) * level)),
  );
}

export const ema = (x, n) => smoothed(x, n, 2 / (n + 1));
export const rma = (x, n) => smoothed(x, n, 1 / n);

export function rsi(x, n, start = 'mean') {
  const moves = zip((now, before) => now - before, x, lag(x));
  const weighted = (v) =>
    v.map((_, t) => (t === 0 ? NONE : sum(v.slice(1, t + 1).map((move, i) => move * (1 - 1 / n) ** (t - 1 - i)))));
  const [up, down] = [1, -1]
    .map((sign) => moves.map((move) => Math.max(sign * move, 0)))
    .map((v) => (start === 'mean' ? rma(v, n) : weighted(v)));
  return zip((u, d) => 100 * over(u, u + d), up, down);
}
