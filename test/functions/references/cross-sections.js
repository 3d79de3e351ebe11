import { matchArguments } from '../../../src/expr/arguments.js';
import { BUILT_INS } from '../../../src/functions/built-ins.js';

const sum = (x) => x.reduce((a, b) => a + b, 0);
const dot = (x, y) => sum(x.map((value, i) => value * y[i]));
const centred = (x) => x.map((value) => value - x[0]).map((value, _, all) => value - sum(all) / x.length);
const ranks = (x) => x.map((value) => sum(x.map((other) => (1 + Math.sign(value - other)) / 2)) + 0.5);
const pearson = (x, y) =>
  dot(centred(x), centred(y)) / Math.sqrt(dot(centred(x), centred(x)) * dot(centred(y), centred(y)));
const everywhere = (f) => ({ cross: (x, ...rest) => x.map(() => f(x, ...rest)) });

function quantile(x, q) {
  const [sorted, position] = [x.toSorted((a, b) => a - b), q * (x.length - 1)];
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return low + (high - low) * (position % 1);
}

/** By the normal equations, with Cramer's rule for two regressors. */
function residual(...columns) {
  if (columns[0].length <= columns.length) return columns[0].map(() => Number.NaN);
  const [y, a, b] = columns.map(centred);
  if (!b) return y.map((value, i) => value - (dot(a, y) / dot(a, a)) * a[i]);
  const determinant = dot(a, a) * dot(b, b) - dot(a, b) ** 2;
  const slope = (own, other) => (dot(own, y) * dot(other, other) - dot(other, y) * dot(a, b)) / determinant;
  return y.map((value, i) => value - slope(a, b) * a[i] - slope(b, a) * b[i]);
}

function valueOfId(node, columns, evaluate) {
  const [x, id, by, where] = matchArguments(BUILT_INS.require('OF'), node).values.map((arg) => evaluate(arg, columns));
  const keyOf = (row) => `${+columns.date[row]} ${by[row]}`;
  const own = new Map(
    x.flatMap((value, row) => (columns.id[row] === id[row] && where[row] ? [[keyOf(row), value]] : [])),
  );
  return x.map((_, row) => (where[row] ? (own.get(keyOf(row)) ?? Number.NaN) : Number.NaN));
}

export default {
  CS_RANK: { cross: (x) => ranks(x).map((rank) => rank / x.length) },
  CS_COUNT: everywhere((x) => x.length),
  CS_MIN: everywhere((x) => Math.min(...x)),
  CS_MAX: everywhere((x) => Math.max(...x)),
  CS_STDDEV: everywhere((x) => Math.sqrt(dot(centred(x), centred(x)) / (x.length - 1))),
  CS_QUANTILE: everywhere(quantile),
  CS_CORR: everywhere((x, y, method) => (method === 'spearman' ? pearson(ranks(x), ranks(y)) : pearson(x, y))),
  RESIDUAL: { cross: residual },
  OF: { custom: valueOfId },
};
