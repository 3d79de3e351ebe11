// The Poisson functions on one thread, beside SciPy. Counts are drawn from each row's own distribution.
import { poissonCdf, poissonPmf, poissonQuantile, poissonSf } from '../../dist/arrays.js';
import { poissonDistributions, Table } from '../../dist/index.js';
import { assertClose, compare, quick, selected } from '../harness.mjs';
import { random } from '../market.mjs';
import { python } from '../python.mjs';

const rows = quick ? 2000 : 200_000;
const upTo = 49;
const forecasts = rows / 10;
const next = random(1);
const logUniform = (low, high) => () => low * (high / low) ** next();
const MIXES = {
  'rates 0.05 to 5,000': logUniform(0.05, 5000),
  'rates 0.05 to 5,000, evenly': () => 0.05 + 5000 * next(),
  'rates 0.1 to 10': logUniform(0.1, 10),
  'rates 1e6 to 1e9': logUniform(1e6, 1e9),
};

for (const [mix, draw] of Object.entries(MIXES).slice(0, quick ? 1 : undefined)) {
  const [rate, p] = [draw, next].map((source) => Float64Array.from({ length: rows }, source));
  const k = poissonQuantile(p, rate);
  const table = Table.from({ rate: rate.subarray(0, forecasts) });
  const isTargeted = mix.includes('5,000');
  const cases = {
    PMF: { ours: () => poissonPmf(k, rate) },
    CDF: { ours: () => poissonCdf(k, rate), target: isTargeted ? 4 : undefined },
    SF: { ours: () => poissonSf(k, rate) },
    QUANTILE: { ours: () => poissonQuantile(p, rate), target: isTargeted ? 10 : undefined },
    table: { ours: () => poissonDistributions(table, { rate: 'rate', upTo }), cells: forecasts * (upTo + 1) },
  };
  const labels = Object.keys(cases).filter((label) => selected(`${label}, ${mix}`));
  // At the highest rates SciPy's quantile would take minutes, and its mass loses most of its digits.
  const asked = labels.filter((label) => label !== 'QUANTILE' || !mix.includes('1e9'));
  const scipy =
    asked.length > 0 ? python('poisson.py', { k, p, rate }, { labels: asked, upTo, forecasts, seconds: 0.3 }) : {};
  const limits = mix.includes('1e9') ? { tolerance: 1e-4, floor: 1e-5 } : { tolerance: 1e-9, floor: 1e-200 };
  const check = (ours, theirs) => assertClose(ours.column?.('cdf').toArray() ?? ours, theirs, limits);
  for (const label of labels) {
    const { ours, target, cells = rows } = cases[label];
    await compare(`${label}, ${mix}`, {
      rows: cells,
      ours,
      peers: { SciPy: { ...scipy[label], check, target } },
      seconds: 0.3,
    });
  }
}
