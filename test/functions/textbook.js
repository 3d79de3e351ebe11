// Slow, plain building blocks for the references. NaN is missing.
export const NONE = Number.NaN;
export const sum = (x) => x.reduce((total, value) => total + value, 0);
export const mean = (x) => (x.every((value) => value === x[0]) ? x[0] : sum(x) / x.length);
export const over = (a, b) => (b === 0 ? NONE : a / b);
export const zip = (f, ...arrays) => arrays[0].map((_, t) => f(...arrays.map((x) => x[t])));
export const lag = (x, n = 1) => x.map((_, t) => x[t - n] ?? NONE);

/** Applies `f` to the rows on which all of the arrays are finite. The other rows are missing. */
export function skipping(arrays, f) {
  const isWhole = (_, t) => arrays.every((x) => Number.isFinite(x[t]));
  const results = f(...arrays.map((x) => x.filter(isWhole)));
  return arrays[0].map((_, t) => (isWhole(_, t) ? results.shift() : NONE));
}

/** `f` of the finite values among each row and the `n - 1` before it, if there are enough, computed afresh. */
export function rolling(x, n, f, minPeriods = NONE) {
  return x.map((_, t) => {
    const rows = [];
    for (let row = Math.max(0, t - n + 1); row <= t; row++) if (Number.isFinite(x[row])) rows.push(row);
    if (rows.length < (Number.isNaN(minPeriods) ? n : minPeriods)) return NONE;
    return f(
      rows.map((row) => x[row]),
      rows,
      t,
    );
  });
}

export const sma = (x, n, minPeriods) => rolling(x, n, mean, minPeriods);

export function smoothed(x, n, weight) {
  let level = NONE;
  return skipping([x], (v) =>
    v.map((value, t) => (level = t === n - 1 ? mean(v.slice(0, n)) : weight * value + (1 - weight) * level)),
  );
}

export const ema = (x, n) => smoothed(x, n, 2 / (n + 1));
export const rma = (x, n) => smoothed(x, n, 1 / n);

export const rsi = (x, n, start = 'mean') => skipping([x], (v) => strength(v, n, start));

function strength(x, n, start) {
  const moves = zip((now, before) => now - before, x, lag(x));
  const weighted = (v) =>
    v.map((_, t) => (t === 0 ? NONE : sum(v.slice(1, t + 1).map((move, i) => move * (1 - 1 / n) ** (t - 1 - i)))));
  const [up, down] = [1, -1]
    .map((sign) => moves.map((move) => Math.max(sign * move, 0)))
    .map((v) => (start === 'mean' ? rma(v, n) : weighted(v)));
  return zip((u, d) => 100 * over(u, u + d), up, down);
}
