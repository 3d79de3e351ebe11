// TA-Lib's candlestick patterns on a panel: each alone, and all in one query.
import { assertClose, compare, quick, selected, summarise } from '../harness.mjs';
import { bound, market, random } from '../market.mjs';
import { fasterOf, python } from '../python.mjs';

const [SERIES, DAYS] = quick ? [2, 700] : [500, 2520];
const CHECKED = 2;
const EFFORT = { seconds: 0.06, iterations: 3 };
const ALL = 'all patterns in one query';
const TARGETS = { mean: 2, least: 0.8 };

/** The market's bars, but opening away from the last close. Many patterns start with a gap, and would cost too little. */
function barsWithGaps() {
  const { id, date, Open, High, Low, Close } = market(SERIES, DAYS);
  const next = random(2);
  for (let row = 0; row < Open.length; row++) {
    Open[row] *= 1 + 0.02 * (next() - 0.5);
    High[row] = Math.max(Open[row], Close[row]) * (1 + 0.01 * next());
    Low[row] = Math.min(Open[row], Close[row]) * (1 - 0.01 * next());
  }
  return { id, date, Open, High, Low, Close };
}

// The harness holds a live heap of its own, so the ids and Dates are let go.
const [engine, names, measured] = await (async () => {
  const { id, date, ...prices } = barsWithGaps();
  const [engine] = await bound({ id, date, ...prices });
  const names = engine.functions.list().flatMap(({ name }) => (name.startsWith('CDL') ? name : []));
  const cases = { alone: names.filter(selected), together: selected(ALL) ? names : [] };
  const settings = { series: SERIES, checked: CHECKED, columns: Object.keys(prices), ...cases, ...EFFORT };
  return [engine, names, python('candles_talib.py', prices, settings)];
})();

/** Times a query of some patterns. TA-Lib's answers are by series and then pattern, with 0 during the lookback. */
function comparePatterns(title, patterns, peer) {
  const formulas = Object.fromEntries(patterns.map((name) => [name, `${name}(Open, High, Low, Close)`]));
  const check = (table, theirs) => {
    const signalsOf = (_, series) =>
      patterns.flatMap((name) => [...table.column(name).slice(series * DAYS, (series + 1) * DAYS)]);
    const ours = Array.from({ length: CHECKED }, signalsOf).flat();
    assertClose(ours.map(Number), theirs, { tolerance: 0, label: `TA-Lib, on ${title},` });
  };
  const ours = () => engine.history(formulas);
  return compare(title, { rows: SERIES * DAYS, ours, peers: { 'TA-Lib': { ...peer, check } }, ...EFFORT });
}

const results = [];
for (const name of names) {
  results.push(await comparePatterns(name, [name], { ...fasterOf(measured, name), target: TARGETS.least }));
}
summarise('candles', results, 'TA-Lib', TARGETS);
const together = await comparePatterns(ALL, names, fasterOf(measured, 'together'));
summarise(ALL, [together], 'TA-Lib', { least: 5 });
