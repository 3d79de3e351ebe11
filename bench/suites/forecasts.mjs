// Forecasts and quantiles for a table of generated daily demand, beside statsforecast and SciPy, both on one thread.
// The peer takes one item after another, so it is timed on some of the items and scaled to all. Our side is one cold run.
import { nbinomQuantile } from '../../dist/arrays.js';
import { forecast, Table } from '../../dist/index.js';
import { assertClose, quick, report, selected, shown, timeOnce } from '../harness.mjs';
import { random } from '../market.mjs';
import { FORECASTING_PYTHON, python } from '../python.mjs';

const TARGET = 10;
const items = quick ? 10 : Number(process.env.ITEMS ?? 30_000);
const days = 1900;
const distinct = Math.min(items, 1000);
const next = random(1);

// Items sell from 0.1 to 50 a day, at a level that wanders, with twice the Poisson's variance. After 1,000 they repeat.
const means = new Float64Array(distinct * days);
for (let row = 0; row < means.length; row++) {
  means[row] = row % days === 0 ? 0.1 * 500 ** next() : means[row - 1] * Math.exp(0.04 * (next() - 0.5));
}
const drawn = nbinomQuantile(
  means.map(next),
  means,
  means.map((mean) => 2 * mean),
);
const table = Table.from({
  item: new Int32Array(items * days).map((_, row) => row / days),
  day: new Int32Array(items * days).map((_, row) => row % days),
  demand: new Float64Array(items * days).map((_, row) => drawn[row % drawn.length]),
});
const options = { id: 'item', time: 'day', demand: 'demand', season: 7, horizon: 28, quantiles: [0.05, 0.5, 0.95] };

/** The models that both sides run at the same weights. */
const GRID = [
  ...[0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8].map((alpha) => ['SES', [alpha]]),
  ['CROSTON', [0.1]],
  ['TSB', [0.1, 0.02]],
  ['TSB', [0.1, 0.1]],
];
const NAMES = GRID.map(([name, weights]) => `${name}(${weights.join(', ')})`);

/** Each item's forecast must be the peer's for the same model, unless ours was raised to stay above zero. */
function check({ items: chosen, forecasts }, theirs) {
  const ours = forecasts.column('mean').toArray();
  const peerItems = theirs.length / NAMES.length;
  const pairs = chosen
    .slice(0, peerItems)
    .toRows()
    .map(({ model }, item) => [ours[item * options.horizon], theirs[item * NAMES.length + NAMES.indexOf(model)], model])
    .filter(([, peer, model]) => NAMES.includes(model) && peer > 0.1);
  if (pairs.length < peerItems / 2) throw new Error(`Only ${pairs.length} items could be compared.`);
  // Its data frames may hold single precision.
  assertClose(
    pairs.map(([mean]) => mean),
    pairs.map(([, peer]) => peer),
    { tolerance: 1e-6 },
  );
}

const alone = { backtests: 0, threads: 1 };
const CASES = {
  'SES, Croston and TSB': { own: { ...alone, models: ['SES', 'CROSTON', 'TSB'] }, peerItems: distinct },
  'with Holt and Holt-Winters': { own: alone, peerItems: quick ? 0 : 10 },
  'with three backtests, on all threads': { own: {}, peerItems: 0 },
};

for (const [name, { own, peerItems }] of Object.entries(CASES).filter(([name]) => selected(name))) {
  const { ms, result } = await timeOnce(() => forecast(table, { ...options, ...own }));
  const settings = {
    days,
    horizon: options.horizon,
    quantiles: options.quantiles,
    models: GRID,
    all: !own.models,
    seconds: 0,
    iterations: 1,
  };
  const demand = drawn.subarray(0, peerItems * days);
  const peers = peerItems > 0 ? python('forecasts.py', { demand }, settings, FORECASTING_PYTHON) : {};
  const ratios = {};
  const notes = Object.entries(peers).map(([label, peer]) => {
    check(result, peer.result);
    const ratio = (ratios[label] = (peer.ms * items) / peerItems / ms);
    return `${label} ${shown(ratio * ms)}, ${Number(ratio.toPrecision(3))}×${!quick && ratio < TARGET ? `, MISSES ${TARGET}×` : ''}`;
  });
  report(`${items} items of ${days} days, ${name}`, [shown(ms), ...notes].join(' | '), {
    rows: items * days,
    ms,
    ratios,
  });
}
