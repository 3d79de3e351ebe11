// Each indicator over a panel through Engine, beside TA-Lib called for each series on one thread or on all, whichever is faster.
import { DataFrame, Engine } from '../../dist/index.js';
import { assertClose, compare, quick, report, selected } from '../harness.mjs';
import { market } from '../market.mjs';
import { python } from '../python.mjs';
import { TALIB_CASES } from '../talib-cases.mjs';

const [SERIES, DAYS] = quick ? [8, 700] : [3000, 2520];
const CHECKED = 8;
/** Some of TA-Lib's indicators start differently, and have converged by this row. */
const SETTLED = 600;

const cases = TALIB_CASES.filter(({ formula }) => selected(formula));
const engine = new Engine();
const measured = await (async () => {
  const { id, date, High, Low, Close, Volume } = market(SERIES, DAYS);
  const columns = { High, Low, Close, Volume };
  await engine.frames.bind('prices', DataFrame.from({ id, date, ...columns }), { id: 'id', time: 'date' });
  const byFormula = Object.fromEntries(cases.map((item) => [item.formula, item]));
  return python('indicators.py', columns, {
    series: SERIES,
    checked: CHECKED,
    columns: Object.keys(columns),
    cases: byFormula,
  });
})();

const settled = (values) => values.filter((_, row) => row % DAYS >= SETTLED);
const ratios = [];
for (const { formula, beside } of cases) {
  const [fastest] = [measured[`${formula} alone`], measured[`${formula} threaded`]].sort((a, b) => a?.ms - b?.ms);
  const check = (table, theirs) => {
    const ours = table
      .column('0')
      .slice(0, CHECKED * DAYS)
      .toArray();
    assertClose(settled(ours), settled(theirs), { tolerance: 1e-6, label: `TA-Lib's ${formula}` });
  };
  const formulas = { ...[formula, ...beside] };
  const peers = { 'TA-Lib': { ...fastest, check, target: 1 } };
  const result = await compare(formula, {
    rows: SERIES * DAYS,
    ours: () => engine.history(formulas),
    peers,
    seconds: 0.3,
  });
  if (fastest) ratios.push(result.ratios['TA-Lib']);
}
if (ratios.length > 0) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  report('geometric mean', `${mean.toFixed(2)}× TA-Lib over ${ratios.length} functions (the target is 2×)`, {
    ratios: { 'TA-Lib': mean },
  });
}
