import { mean, NONE, skipping, sum } from '../textbook.js';

const known = (f) => ({ row: (...cells) => (cells.some(Number.isNaN) ? NONE : f(...cells)) });
const poisson = (f) => known((x, rate) => (rate >= 0 && rate < Infinity ? f(x, rate) : NONE));

const mass = (k, rate) => (k === 0 ? Math.exp(-rate) : (mass(k - 1, rate) * rate) / k);
const cdf = (k, rate) => (k < 0 ? 0 : cdf(k - 1, rate) + mass(k, rate));

function quantile(p, rate) {
  let k = 0;
  for (let term = Math.exp(-rate), sum = term; sum < p; sum += term) term *= rate / ++k;
  return k;
}

/** The masses from 0 up, until they no longer count. Each follows from the last, in logarithms. */
function masses(average, variance) {
  const [p, q] = [average / variance, 1 - average / variance];
  const logs = [q === 0 ? -average : ((average * p) / q) * Math.log(p)];
  for (let k = 0; k < average + 100 || logs[k] > -60; k++)
    logs.push(logs[k] + Math.log((average * p + k * q) / (k + 1)));
  return logs.map(Math.exp);
}

const nbinom = (f) =>
  known((x, average, variance = average) =>
    variance >= average && variance < Infinity ? f(x, masses(average, variance)) : NONE,
  );
const between = (all, first, end) => sum(all.slice(first, end));
const running = (all) => {
  let total = 0;
  return all.map((value) => (total += value));
};
const loss = nbinom((k, all) => sum(all.map((value, j) => value * Math.max(j - k, 0))));
const crps = nbinom((actual, all) => sum(running(all).map((below, k) => (below - (k >= actual)) ** 2)));

/** By the Taylor series of the CDF over the density, and past 7 deviations by its limits. */
function standardNormal(z) {
  if (Math.abs(z) > 7) return Number(z > 0);
  let total = 0;
  for (let n = 1, term = z; n < 400; n += 2, term *= (z * z) / n) total += term;
  return 0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

function standardNormalQuantile(p) {
  let z = 0;
  for (let stride = 4; stride > 1e-13; stride /= 2) z += standardNormal(z) < p ? stride : -stride;
  return z;
}

const normal = (f) => known((x, average, sd) => (Number.isFinite(average) ? f(x, average, sd) : NONE));

function ses(x, alpha) {
  let level = x[0];
  return x.map((value) => (level = alpha * value + (1 - alpha) * level));
}

/** In component form, from the first season's mean. A gap takes its own forecast for its value. */
function holtWinters(x, season, alpha, beta, gamma, phi) {
  const first = x.findIndex(Number.isFinite);
  const seasons = [];
  let level;
  let trend = 0;
  return x.map((given, t) => {
    if (first < 0 || t < first) return NONE;
    const isKnown = Number.isFinite(given);
    if (seasons.length < season) {
      if (seasons.push(isKnown ? given : seasons.at(-1)) < season) return NONE;
      level = mean(seasons);
      for (const i of seasons.keys()) seasons[i] -= level;
    } else {
      const [expected, old] = [level + phi * trend, seasons.shift()];
      const value = isKnown ? given : expected + old;
      const next = alpha * (value - old) + (1 - alpha) * expected;
      trend = beta * (next - level) + (1 - beta) * phi * trend;
      level = next;
      seasons.push(gamma * (value - expected) + (1 - gamma) * old);
    }
    return isKnown ? level + phi * trend + seasons[0] : NONE;
  });
}

/** `f` of the sizes of the demands up to each row, their rows counted from 1, and the values so far. */
const onDemands = (x, f) =>
  skipping([x], (values) =>
    values.map((_, t) => {
      const past = values.slice(0, t + 1);
      const rows = past.flatMap((value, row) => (value > 0 ? row + 1 : []));
      return rows.length > 0
        ? f(
            rows.map((row) => past[row - 1]),
            rows,
            past,
          )
        : 0;
    }),
  );

const croston = (x, alpha, corrected) =>
  onDemands(x, (sizes, rows) => {
    const intervals = rows.map((row, i) => row - (rows[i - 1] ?? 0));
    return ((corrected ? 1 - alpha / 2 : 1) * ses(sizes, alpha).at(-1)) / ses(intervals, alpha).at(-1);
  });

const tsb = (x, alpha, beta) =>
  onDemands(
    x,
    (sizes, _, past) =>
      ses(sizes, alpha).at(-1) *
      ses(
        past.map((value) => Number(value > 0)),
        beta,
      ).at(-1),
  );

/** Moves the decimal point in the number's text, where a half is exactly a half. */
function round(x, digits) {
  if (!Number.isFinite(x)) return x;
  const [mantissa, exponent] = Math.abs(x).toExponential().split('e');
  const shifted = Number(`${mantissa}e${Number(exponent) + digits}`);
  return shifted >= 1e15 ? x : Math.sign(x) * Number(`${Math.round(shifted)}e${-digits}`);
}

/** Evaluates the step on one row at a time, with each PREV replaced by its value. */
function recur({ args: [step, { items }] }, columns, evaluate) {
  const namesIn = (node) => (node.kind === 'name' ? [node.name] : (node.args ?? []).flatMap(namesIn));
  const names = [step, ...items].flatMap(namesIn);
  const histories = new Map(columns.id.map((id) => [id, []]));
  return columns.id.map((id, row) => {
    const history = histories.get(id);
    const filled = (node) => {
      if (node.kind !== 'call') return node;
      if (node.name !== 'PREV') return { ...node, args: node.args.map(filled) };
      return { kind: 'literal', value: history.at(-node.args[0].value) };
    };
    const cells = Object.fromEntries(['id', ...names].map((name) => [name, [columns[name][row]]]));
    const [value] = evaluate(items[history.length] ?? filled(step), cells);
    if (!Number.isNaN(value)) history.push(value);
    return value;
  });
}

export default {
  LOG: known((x) => (x > 0 ? Math.log(x) : NONE)),
  EXP: known(Math.exp),
  POW: known((x, y) => (x === 0 && y < 0 ? NONE : x ** y)),
  ROUND: known(round),
  POISSON_PMF: poisson(mass),
  POISSON_CDF: poisson(cdf),
  POISSON_SF: poisson((k, rate) => 1 - cdf(k, rate)),
  POISSON_QUANTILE: poisson(quantile),
  POISSON_LOG_PMF: poisson((k, rate) => Math.log(mass(k, rate))),
  POISSON_LOG_CDF: poisson((k, rate) => Math.log(cdf(k, rate))),
  POISSON_LOG_SF: poisson((k, rate) => Math.log(between(masses(rate, rate), k + 1))),
  POISSON_LOSS: loss,
  POISSON_CRPS: crps,
  NBINOM_PMF: nbinom((k, all) => all[k]),
  NBINOM_CDF: nbinom((k, all) => between(all, 0, k + 1)),
  NBINOM_SF: nbinom((k, all) => between(all, k + 1)),
  NBINOM_QUANTILE: nbinom((p, all) => running(all).findIndex((below) => below >= p)),
  NBINOM_LOSS: loss,
  NBINOM_CRPS: crps,
  NORMAL_CDF: normal((x, average, sd) => standardNormal((x - average) / sd)),
  NORMAL_QUANTILE: normal((p, average, sd) => average + sd * standardNormalQuantile(p)),
  PINBALL: known((actual, forecast, p) => Math.max(p * (actual - forecast), (p - 1) * (actual - forecast))),
  SES: { series: (x, alpha) => skipping([x], (values) => ses(values, alpha)) },
  HOLT: { series: (x, alpha, beta, phi) => holtWinters(x, 1, alpha, beta, 0, phi) },
  HOLT_WINTERS: { series: holtWinters },
  CROSTON: { series: croston },
  TSB: { series: tsb },
  RECUR: { custom: recur },
};
