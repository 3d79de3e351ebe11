// Every function through Engine on every shape of data, as a multiple of its cost for a row of the regular panel.
// A line is a function, or with --only a function and a shape: --only 'RSI.*ragged'.
import { DataFrame, Engine } from '../../dist/index.js';
import { quick, report, selected } from '../harness.mjs';
import { SHAPES } from '../shapes.mjs';

const MOST = 3;
const WINDOWED = [
  'SMA(Close, #)',
  'STDDEV(Close, #)',
  'MAX(Close, #)',
  'CORR(Close, Volume, #)',
  'MEDIAN(Close, #)',
  'TS_RANK(Close, #)',
];
const examples = new Engine().functions.list().flatMap(({ example }) => example ?? []);
const formulas = ['Close', 'DECILE(RSI(Close, 14))', ...examples];

/** Nanoseconds a row for the first call, and for the best of the next few: there are too many cells for more. */
async function cost(engine, formula, rows) {
  const times = [];
  while (times.length < (quick ? 2 : rows < 1e5 ? 100 : 4)) {
    const start = performance.now();
    await engine.history(formula);
    times.push(((performance.now() - start) * 1e6) / rows);
  }
  return { first: times[0], warm: Math.min(...times.slice(1)) };
}

const costs = new Map();
for (const [shape, make] of Object.entries(SHAPES)) {
  const windows =
    shape === 'one long series' ? WINDOWED.flatMap((call) => [2, 50, 5000].map((n) => call.replace('#', n))) : [];
  const wanted = (formula) =>
    (shape === 'regular' ? Object.keys(SHAPES) : [shape]).some((name) => selected(`${formula}, ${name}`));
  if (![...formulas, ...windows].some(wanted)) continue;
  const [engine, columns] = [new Engine(), make(quick ? 1 / 300 : 1)];
  await engine.frames.bind('prices', DataFrame.from(columns), { id: 'id', time: 'date' });
  for (const formula of formulas.filter(wanted)) {
    costs.set(formula, { ...costs.get(formula), [shape]: await cost(engine, formula, columns.id.length) });
  }
  for (const formula of windows.filter(wanted)) {
    const { warm } = await cost(engine, formula, columns.id.length);
    report(`${formula}, ${shape}`, `${warm.toFixed(2)} ns a row`, { ns: warm });
  }
  await engine.close();
}

console.log(`Multiples are for: ${Object.keys(SHAPES).slice(1).join(', ')}. A * is over ${MOST}.`);
for (const [formula, { regular, ...others }] of costs) {
  // Returning a column as it is stands for a plain copy: it reads, allocates and writes, and computes nothing.
  const copies = regular.warm / costs.get('Close')?.regular.warm;
  const multiples = Object.fromEntries(Object.entries(others).map(([shape, { warm }]) => [shape, warm / regular.warm]));
  const shown = Object.values(multiples).map(
    (multiple) => `${multiple.toFixed(1)}${multiple > MOST && !quick ? '*' : ''}`,
  );
  const text = `${regular.warm.toFixed(2)} ns a row (${copies.toFixed(1)} copies; first call ${regular.first.toFixed(1)}) | ${shown.join(' ')}`;
  report(formula, text, { ns: regular.warm, first: regular.first, copies, multiples });
}
