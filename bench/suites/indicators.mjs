import { assertClose, compare, quick, selected, summarise, targetsOnly } from '../harness.mjs';
import { bound, market } from '../market.mjs';
import { fasterOf, python } from '../python.mjs';
import { TALIB_CASES } from '../talib-cases.mjs';
import { WICKRA_CASES } from '../wickra-cases.mjs';

const [SERIES, DAYS] = quick ? [8, 700] : [3000, 2520];
const CHECKED = 8;
/** Some of the peers' indicators start differently, and have converged by this row. */
const SETTLED = 600;

const PEERS = {
  'TA-Lib': { script: 'indicators_talib.py', cases: TALIB_CASES, targets: { mean: 2, least: 1 } },
  Wickra: { script: 'indicators_wickra.py', cases: targetsOnly ? [] : WICKRA_CASES, targets: { least: 1 } },
};

// The harness holds a live heap of the size of these ids and Dates, so they are let go.
const [engine, peers] = await (async () => {
  const { id, date, High, Low, Close, Volume } = market(SERIES, DAYS);
  const columns = { High, Low, Close, Volume };
  const [engine] = await bound({ id, date, ...columns });
  const peers = Object.entries(PEERS).map(([label, peer]) => {
    const chosen = peer.cases.filter(({ formula }) => selected(formula));
    const cases = Object.fromEntries(chosen.map((item) => [item.formula, item]));
    const settings = { series: SERIES, checked: CHECKED, columns: Object.keys(columns), cases };
    return { ...peer, label, measured: python(peer.script, columns, settings) };
  });
  return [engine, peers];
})();

const settled = (values) => values.filter((_, row) => row % DAYS >= SETTLED);

function fastest({ label, measured }, formula) {
  const check = (table, theirs) => {
    const ours = table.column('0').slice(0, CHECKED * DAYS);
    assertClose(settled(ours.toArray()), settled(theirs), { tolerance: 1e-6, label: `${label}'s ${formula}` });
  };
  return { ...fasterOf(measured, formula), check, target: 1 };
}

const results = [];
for (const { formula, beside } of TALIB_CASES) {
  const formulas = { ...[formula, ...beside] };
  const result = await compare(formula, {
    rows: SERIES * DAYS,
    ours: () => engine.history(formulas),
    peers: Object.fromEntries(peers.map((peer) => [peer.label, fastest(peer, formula)])),
  });
  results.push(result);
}
// What any indicator costs before it computes anything: its columns go to the workers' scratch memory, and back.
for (const formulas of [['Close'], ['High', 'Low', 'Close']]) {
  await compare(`${formulas.join(', ')}, unchanged`, {
    rows: SERIES * DAYS,
    ours: () => engine.history({ ...formulas }),
  });
}
// What MACD's three results cost by themselves. TA-Lib's go into memory that the last call freed, with no page fault.
const { ms, first } = fasterOf(peers[0].measured, 'MACD(Close)') ?? {};
await compare('MACD(Close) at the least: its three results, each a single pass over Close', {
  rows: SERIES * DAYS,
  ours: () => engine.history({ ...['Close', '-Close', 'ABS(Close)'] }),
  peers: { 'TA-Lib': { ms, first, check: () => {} } },
});
// And what a result costs before it holds anything: new memory, and the collections that it brings on.
const column = new Float64Array(SERIES * DAYS).fill(1);
await compare('a plain copy of a column', { rows: column.length, ours: () => column.slice() });
for (const { label, targets } of peers) summarise('indicators', results, label, targets);
