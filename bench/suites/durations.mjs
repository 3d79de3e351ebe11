// Windows by duration over trades at uneven times, beside Polars' rolling_*_by. Both sides use all cores.
import { assertClose, compare, quick, selected } from '../harness.mjs';
import { bound, market, random } from '../market.mjs';
import { python } from '../python.mjs';

const [SERIES, ROWS] = quick ? [10, 500] : [1000, 2000];
const STATISTICS = { SUM: 'sum', SMA: 'mean', MAX: 'max', STDDEV_POP: 'std', MEDIAN: 'median' };
/** A trade comes every 30 seconds on average. */
const DURATIONS = ['10m', '4h'];

const next = random(5);
const { id, Close } = market(SERIES, ROWS);
const ms = new Float64Array(id.length);
for (let row = 0; row < ms.length; row++) ms[row] = (row % ROWS ? ms[row - 1] : 0) + 1 + Math.floor(60_000 * next());
const [engine] = await bound({ id, date: Array.from(ms, (time) => new Date(time)), Close });

for (const duration of DURATIONS) {
  const formulaOf = (name) => `${name}(Close, '${duration}', minPeriods = 1)`;
  const names = Object.keys(STATISTICS).filter((name) => selected(formulaOf(name)));
  const statistics = names.map((name) => STATISTICS[name]);
  const polars = names.length > 0 ? python('durations.py', { ms, Close }, { statistics, duration, rows: ROWS }) : {};
  const check = (table, theirs) =>
    assertClose(table.column('value').toArray(), theirs, { tolerance: 1e-6, floor: 1e-2 });
  for (const name of names) {
    await compare(formulaOf(name), {
      rows: ms.length,
      ours: () => engine.history(formulaOf(name)),
      peers: { Polars: { ...polars[STATISTICS[name]], check, target: 3 } },
      seconds: 0.5,
    });
  }
}
await engine.close();
