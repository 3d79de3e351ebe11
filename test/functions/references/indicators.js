import { ema, lag, mean, NONE, over, rma, rolling, rsi, skipping, sma, sum, zip } from '../textbook.js';

const minus = (a, b) => zip((x, y) => x - y, a, b);
const percent = (a, b) => zip((x, y) => 100 * over(x, y), a, b);
const highest = (x, n) => rolling(x, n, (window) => Math.max(...window));
const lowest = (x, n) => rolling(x, n, (window) => Math.min(...window));
const cumulative = (x) => skipping([x], (v) => v.map((_, t) => sum(v.slice(0, t + 1))));
/** The EMA of x, the EMA of that, and so on. */
const nested = (x, n, depth) => (depth === 0 ? [] : [ema(x, n), ...nested(ema(x, n), n, depth - 1)]);

const macd = (x, ...periods) => minus(ema(x, Math.min(...periods)), ema(x, Math.max(...periods)));
const band = (sign) => (x, n, width) =>
  rolling(x, n, (w) => mean(w) + sign * width * Math.sqrt(mean(w.map((v) => (v - mean(w)) ** 2))));
const range = (h, l, c) =>
  zip((high, low, before) => Math.max(high - low, Math.abs(high - before), Math.abs(low - before)), h, l, lag(c));
const atr = (h, l, c, n) => rma(range(h, l, c), n);
const within = (h, l, c, n) => percent(minus(c, lowest(l, n)), minus(highest(h, n), lowest(l, n)));
const typical = (h, l, c) => zip((...prices) => sum(prices) / 3, h, l, c);
const ad = (...bars) =>
  cumulative(
    zip(
      (h, l, c, v) => (!Number.isFinite(h + l + c + v) ? NONE : h > l ? (v * (2 * c - l - h)) / (h - l) : 0),
      ...bars,
    ),
  );
const aroon = (pick) => (x, n) => rolling(x, n + 1, (w) => (100 * w.lastIndexOf(pick(...w))) / n);

function movements(h, l, n) {
  const [up, down] = [minus(h, lag(h)), minus(lag(l), l)];
  const moved = (a, b) => (!Number.isFinite(a + b) ? NONE : a > b && a > 0 ? a : 0);
  return [zip(moved, up, down), zip(moved, down, up)].map((movement) => rma(movement, n));
}

const directional = (h, l, c, n) => movements(h, l, n).map((movement) => percent(movement, atr(h, l, c, n)));

function kama(x, n) {
  let level;
  return rolling(x, n + 1, (w) => {
    const path = sum(w.slice(1).map((value, i) => Math.abs(value - w[i])));
    const efficiency = path === 0 ? 1 : Math.abs(w[n] - w[0]) / path;
    level ??= w[n - 1];
    level += (efficiency * (2 / 3 - 2 / 31) + 2 / 31) ** 2 * (w[n] - level);
    return level;
  });
}

/** Written for a rising trend. A falling one is the same with all prices negated. */
function sar(h, l, step, limit) {
  let side = l[0] - l[1] > Math.max(0, h[1] - h[0]) ? -1 : 1;
  const best = (t) => (side > 0 ? h[t] : -l[t]);
  const worst = (t) => (side > 0 ? l[t] : -h[t]);
  let [stop, extreme, factor] = [worst(0), best(1), step];
  return h.map((_, t) => {
    if (t === 0) return NONE;
    const floor = () => Math.min(worst(t), worst(Math.max(1, t - 1)));
    if (worst(t) <= stop) {
      side = -side;
      [stop, extreme, factor] = [Math.min(-extreme, floor()), best(t), step];
    } else if (best(t) > extreme) [extreme, factor] = [best(t), Math.min(factor + step, limit)];
    const shown = side * stop;
    stop = Math.min(stop + factor * (extreme - stop), floor());
    return shown;
  });
}

const definitions = {
  TRIMA: (x, n) => {
    const weights = Array.from({ length: n }, (_, i) => Math.min(i + 1, n - i));
    return rolling(x, n, (w) => sum(zip((a, b) => a * b, w, weights)) / sum(weights));
  },
  DEMA: (x, n) => zip((a, b) => 2 * a - b, ...nested(x, n, 2)),
  TEMA: (x, n) => zip((a, b, c) => 3 * a - 3 * b + c, ...nested(x, n, 3)),
  T3: (x, n, a) => {
    const weights = [(1 + a) ** 3, -3 * a * (1 + a) ** 2, 3 * a * a * (1 + a), -(a ** 3)];
    return zip((...levels) => sum(levels.map((level, i) => level * weights[i])), ...nested(x, n, 6).slice(2));
  },
  KAMA: kama,
  CMO: (x, n) => rsi(x, n).map((value) => 2 * value - 100),
  TRIX: (x, n, third = nested(x, n, 3)[2]) => percent(minus(third, lag(third)), lag(third)),
  MACD_SIGNAL: (x, fast, slow, signal) => ema(macd(x, fast, slow), signal),
  MACD_HIST: (x, fast, slow, signal) => minus(macd(x, fast, slow), ema(macd(x, fast, slow), signal)),
  WILLR: (...args) => within(...args).map((value) => value - 100),
  STOCH_K: (h, l, c, n, smooth) => sma(within(h, l, c, n), smooth),
  STOCH_D: (h, l, c, n, smooth, d) => sma(sma(within(h, l, c, n), smooth), d),
  CCI: (h, l, c, n) =>
    rolling(typical(h, l, c), n, (w) => over(w.at(-1) - mean(w), 0.015 * mean(w.map((v) => Math.abs(v - mean(w)))))),
  ULTOSC: (h, l, c, ...periods) => {
    const pressure = zip((low, close, before) => close - Math.min(low, before), l, c, lag(c));
    const shares = periods.sort((a, b) => a - b).map((n) => percent(sma(pressure, n), sma(range(h, l, c), n)));
    return zip((a, b, d) => (4 * a + 2 * b + d) / 7, ...shares);
  },
  BB_UPPER: band(1),
  BB_LOWER: band(-1),
  TRANGE: range,
  ATR: atr,
  NATR: (h, l, c, n) => percent(atr(h, l, c, n), c),
  PLUS_DI: (...args) => directional(...args)[0],
  MINUS_DI: (...args) => directional(...args)[1],
  ADX: (h, l, _c, n) =>
    rma(
      zip((up, down) => 100 * over(Math.abs(up - down), up + down), ...movements(h, l, n)),
      n,
    ),
  AROON_UP: aroon(Math.max),
  AROON_DOWN: aroon(Math.min),
  SAR: (h, l, ...settings) => skipping([h, l], (...bars) => sar(...bars, ...settings)),
  MFI: (h, l, c, v, n) => {
    // The prices are in cents, so their sum in cents is exact.
    const price = typical(h, l, c).map((value) => (Number.isFinite(value) ? Math.round(300 * value) : NONE));
    const flow = (sign) =>
      sma(
        zip((p, before, volume) => Math.max(0, sign * Math.sign(p - before)) * p * volume, price, lag(price), v),
        n,
      );
    return zip((up, down) => 100 * over(up, up + down), flow(1), flow(-1));
  },
  OBV: (c, v) => {
    const moves = skipping([c], (closes) => closes.map((close, t) => (t === 0 ? 1 : Math.sign(close - closes[t - 1]))));
    return cumulative(zip((move, volume) => move * volume, moves, v));
  },
  AD: ad,
  ADOSC: (h, l, c, v, fast, slow) => minus(ema(ad(h, l, c, v), fast), ema(ad(h, l, c, v), slow)),
};

export default Object.fromEntries(Object.entries(definitions).map(([name, series]) => [name, { series }]));
