// The negative binomial on one thread, beside SciPy. Counts are drawn from each row's own distribution.
import { nbinomCdf, nbinomQuantile } from '../../dist/arrays.js';
import { assertClose, compare, quick, selected } from '../harness.mjs';
import { random } from '../market.mjs';
import { python } from '../python.mjs';

const rows = quick ? 2000 : 50_000;
const next = random(1);
const logUniform = (low, high) => low * (high / low) ** next();
const dispersed = (mean) => [mean, mean * (1 + logUniform(0.05, 30))];
const sized = (mean) => [mean, mean + mean ** 2 / logUniform(0.5, 50)];
const MIXES = {
  'means 0.05 to 5,000, variances up to 31 times those': () => dispersed(logUniform(0.05, 5000)),
  'means 0.05 to 5,000, sizes 0.5 to 50': () => sized(logUniform(0.05, 5000)),
  'means 0.1 to 10': () => dispersed(logUniform(0.1, 10)),
  'means 1e6 to 1e9': () => dispersed(logUniform(1e6, 1e9)),
};

for (const [mix, draw] of Object.entries(MIXES).slice(0, quick ? 1 : undefined)) {
  const drawn = Array.from({ length: rows }, draw);
  const [mean, variance] = [0, 1].map((place) => Float64Array.from(drawn, (pair) => pair[place]));
  const p = Float64Array.from({ length: rows }, next);
  const k = nbinomQuantile(p, mean, variance);
  const cases = {
    CDF: { ours: () => nbinomCdf(k, mean, variance), target: 3 },
    QUANTILE: { ours: () => nbinomQuantile(p, mean, variance), target: 10 },
  };
  const labels = Object.keys(cases).filter((label) => selected(`${label}, ${mix}`));
  // At the highest means SciPy's quantile would take minutes.
  const asked = labels.filter((label) => label !== 'QUANTILE' || !mix.includes('1e9'));
  const scipy = asked.length > 0 ? python('nbinom.py', { k, p, mean, variance }, { labels: asked, seconds: 0.3 }) : {};
  const check = (ours, theirs) => assertClose(ours, theirs, { floor: 1e-200 });
  for (const label of labels) {
    const { ours, target } = cases[label];
    await compare(`${label}, ${mix}`, {
      rows,
      ours,
      peers: { SciPy: { ...scipy[label], check, target } },
      seconds: 0.3,
    });
  }
}
