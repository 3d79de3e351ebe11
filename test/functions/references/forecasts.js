import { NONE } from '../textbook.js';

const known = (f) => ({ row: (...cells) => (cells.some(Number.isNaN) ? NONE : f(...cells)) });
const poisson = (f) => known((x, rate) => (rate >= 0 && rate < Infinity ? f(x, rate) : NONE));

const mass = (k, rate) => (k === 0 ? Math.exp(-rate) : (mass(k - 1, rate) * rate) / k);
const cdf = (k, rate) => (k < 0 ? 0 : cdf(k - 1, rate) + mass(k, rate));

function quantile(p, rate) {
  let k = 0;
  for (let term = Math.exp(-rate), sum = term; sum < p; sum += term) term *= rate / ++k;
  return k;
}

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
  RECUR: { custom: recur },
};
