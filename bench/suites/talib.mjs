// Every function of the installed TA-Lib, at its defaults and with all of its outputs. candles.mjs has the patterns.
import { catalogue, formulasOf, withAllInputs } from '../../test/talib/catalogue.mjs';
import { EXCEPTIONS, isPattern } from '../../test/talib/differences.js';
import { assertClose, compare, quick, selected, summarise } from '../harness.mjs';
import { bound, market } from '../market.mjs';
import { fasterOf, python } from '../python.mjs';

const [SERIES, DAYS] = quick ? [2, 700] : [500, 2520];
const CHECKED = 2;
const EFFORT = { seconds: 0.25, iterations: 5 };
/** A few start differently from TA-Lib's, and have converged by this row. */
const SETTLED = 600;
const TARGETS = { mean: 2, least: 0.8 };

const entries = catalogue().filter(({ name }) => !(name in EXCEPTIONS) && !isPattern(name) && selected(name));

// The harness holds a live heap of its own, so the ids and Dates are let go.
const [engine, measured] = await (async () => {
  const { id, date, Open, High, Low, Close, Volume } = market(SERIES, DAYS);
  const columns = withAllInputs({ open: Open, high: High, low: Low, close: Close, volume: Volume });
  const [engine] = await bound({ id, date, ...columns });
  const cases = Object.fromEntries(entries.map(({ name, inputs }) => [name, { name, inputs, args: [], output: 0 }]));
  const settings = { series: SERIES, checked: CHECKED, columns: Object.keys(columns), cases, ...EFFORT };
  return [engine, python('indicators_talib.py', columns, settings)];
})();

const settled = (values) => values.filter((_, row) => row % DAYS >= SETTLED);

const results = [];
for (const entry of entries) {
  const check = (table, theirs) => {
    const ours = table.column('0').slice(0, CHECKED * DAYS);
    assertClose(settled(ours.toArray()), settled(theirs), { tolerance: 1e-6, label: `TA-Lib's ${entry.name}` });
  };
  const formulas = { ...formulasOf(entry, Object.values(entry.parameters)) };
  const result = await compare(entry.name, {
    rows: SERIES * DAYS,
    ours: () => engine.history(formulas),
    peers: { 'TA-Lib': { ...fasterOf(measured, entry.name), check, target: TARGETS.least } },
    ...EFFORT,
  });
  results.push(result);
}
summarise('talib', results, 'TA-Lib', TARGETS);
