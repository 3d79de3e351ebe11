import { assertClose, compare, quick, selected } from '../harness.mjs';
import { bound, market } from '../market.mjs';
import { python } from '../python.mjs';

const [SERIES, DAYS] = quick ? [40, 150] : [3000, 2520];
const PERIOD = 60;
const HORIZONS = [1, 5, 20];
const FACTOR = `ROC(Close, ${PERIOD})`;
const FORWARD = 'LEAD(Close) / Close - 1';
const EFFORT = { seconds: 1, iterations: 2 };

const { id, date, Close } = market(SERIES, DAYS);
const [engine] = await bound({ id, date, Close });
const settings = { series: SERIES, days: DAYS, period: PERIOD, horizons: HORIZONS, ...EFFORT };
const present = (column) => column.toArray().filter(Number.isFinite);

async function beside(name, peer, target, ours, answer) {
  if (!selected(name)) return;
  const theirs = python('factor_report.py', { Close }, { ...settings, peer })[peer];
  const check = (result, expected) => assertClose(answer(result), expected, { label: peer });
  await compare(name, { rows: SERIES * DAYS, ours, peers: { [peer]: { ...theirs, check, target } }, ...EFFORT });
}

await beside(
  'rank IC and decile returns by date',
  'Polars',
  10,
  async () => [
    await engine.byTime(`CS_CORR(${FACTOR}, ${FORWARD}, method = 'spearman')`),
    await engine.byTime(`CS_MEAN(${FORWARD})`, { by: { decile: `DECILE(${FACTOR})` } }),
  ],
  (tables) => tables.flatMap((table) => [...present(table.column('value'))]),
);

// alphalens keeps only the dates that have a forward return for every horizon.
const SHARED_DAYS = DAYS - PERIOD - Math.max(...HORIZONS);
await beside(
  'the factor report',
  'alphalens',
  50,
  () => engine.factorReport(FACTOR, { horizons: HORIZONS }),
  ({ ic }) => HORIZONS.flatMap((_, i) => [...present(ic.column('ic').slice(i * DAYS)).slice(0, SHARED_DAYS)]),
);
await engine.close();
