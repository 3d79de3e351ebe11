// The DataFrame's windows beside Polars and DuckDB, and its filter, sort, group and join beside Polars and Arquero.
// No library is told that rows are sorted, and every column of each result is computed.
import * as aq from 'arquero';
import { avg, col, DataFrame, lag, max, rank, sum, Window } from '../../dist/index.js';
import { copyFloor } from '../copy-floor.mjs';
import { assertClose, compare, holdLiveHeap, quick, reportTarget, selected, targetsOnly, time } from '../harness.mjs';
import { shuffled as mixed, random as seeded } from '../market.mjs';
import { python } from '../python.mjs';

const EFFORT = { seconds: 0.3, iterations: 3 };
const byTime = Window.partitionBy('id').orderBy('time');
const WINDOWS = {
  lag: lag('x').over(byTime),
  'moving avg': avg('x').over(byTime.rowsBetween(-19, 0)),
  'running sum': sum('x').over(byTime),
  rank: rank().over(Window.partitionBy('id').orderBy('x')),
};

/** Each case for quantframe and for Arquero, with the column that is checked. */
const OTHERS = {
  filter: ['x', (frame) => frame.filter(col('x').gt(100)), (table) => table.filter((d) => d.x > 100).reify()],
  sort: ['x', (frame) => frame.orderBy('x'), (table) => table.orderby('x').reify()],
  group: [
    'out',
    (frame) => frame.groupBy('id').agg({ out: sum('x'), mean: avg('x'), high: max('x') }),
    (table) => table.groupby('id').rollup({ out: aq.op.sum('x'), mean: aq.op.mean('x'), high: aq.op.max('x') }),
  ],
  join: ['weight', (frame, names) => frame.join(names, 'id'), (table, names) => table.join(names, 'id')],
};

/** Generated series of equal length, by id and time or else shuffled, and a weight for each id. */
function generate(rows, groups, shuffled) {
  const random = seeded(1);
  const inOrder = { places: new Int32Array(rows).map((_, row) => row) };
  const { places } = shuffled ? mixed(inOrder) : inOrder;
  const [id, times, x] = [0, 1, 2].map(() => new Float64Array(rows));
  for (let row = 0, length = rows / groups; row < rows; row++) {
    id[row] = Math.floor(places[row] / length);
    times[row] = 1.7e12 + (places[row] % length) * 60_000;
    x[row] = 100 * Math.exp(random() + random() - 1);
  }
  return { id, time: times, x, weight: new Float64Array(groups).map(random) };
}

/** Arquero takes seconds on large inputs, so there the run that is checked is also the one that is timed. */
async function byArquero(run) {
  const started = performance.now();
  const result = run();
  const once = performance.now() - started;
  return { result, ms: once > 300 ? once : await time(run, EFFORT) };
}

/** A result that the collector owns gets new pages until a collection has freed some. Polars uses its own again at once. */
async function measureFloors(name, columns, ms) {
  const { copy, stop } = copyFloor(columns);
  for (const pages of ['new', 'used']) {
    const sides = { ours: () => copy(pages === 'new'), peers: { Polars: { ms, check() {} } } };
    await compare(`${name}, a bare copy on every core into ${pages} pages`, { ...sides, ...EFFORT });
  }
  await stop();
}

async function measure(rows, groups, shuffled) {
  const shape = `${rows.toLocaleString('en-US')} rows, ${groups.toLocaleString('en-US')} groups, ${shuffled ? 'shuffled' : 'sorted'}`;
  // Groups make no difference to a filter or to a sort by value.
  const applies = (work) => !['filter', 'sort'].includes(work) || (groups === 10 && shuffled);
  const cases = Object.keys({ ...WINDOWS, ...OTHERS }).filter((work) => applies(work) && selected(`${work}, ${shape}`));
  if (cases.length === 0) return;
  // The heap's size decides what kind of memory a frame gets.
  holdLiveHeap();
  const { weight, ...columns } = generate(rows, groups, shuffled);
  const stride = rows > 1e5 ? 97 : 1;
  const measured = python('frame.py', { ...columns, weight }, { cases, groups, stride, ...EFFORT });

  const [id, ids] = [new Int32Array(columns.id), new Int32Array(groups).map((_, i) => i)];
  const longs = new BigInt64Array(rows).map((_, row) => BigInt(columns.time[row]));
  const frames = [DataFrame.from({ id, time: longs, x: columns.x }), DataFrame.from({ id: ids, weight })];
  const tables = [aq.table({ ...columns, id }), aq.table({ id: ids, weight })];
  for (const work of cases) {
    const [checked, build, arquero] = OTHERS[work] ?? ['out', (frame) => frame.withColumn('out', WINDOWS[work])];
    const sample = (values) => (work === 'join' ? values.sort() : values).filter((_, row) => row % stride === 0);
    const check = (ours, theirs) => assertClose(sample(ours.column(checked).toArray()), theirs);
    const peers = { Polars: { ...measured[`Polars ${work}`], check, target: arquero ? 0.5 : 2 } };
    if (arquero && !targetsOnly) {
      const { result, ms } = await byArquero(() => arquero(...tables));
      const values = Float64Array.from((work === 'group' ? result.orderby('id') : result).array(checked));
      peers.Arquero = { ms, result: sample(values), check, target: 5 };
    } else if (!arquero) peers.DuckDB = { ...measured[`DuckDB ${work}`], check, target: 2 };
    const ours = () => build(...frames).collect();
    const result = await compare(`${work}, ${shape}`, { rows, ours, peers, ...EFFORT });
    if (work !== 'filter') continue;
    if (rows > 1e6 || quick) await measureFloors(`filter, ${shape}`, [id, longs, columns.x], peers.Polars.ms);
    if (rows > 1e6 && result.ratios.Polars)
      reportTarget('a filter of 10 million rows, beside Polars', result.ratios.Polars, { least: 0.5 });
  }
}

for (const rows of quick ? [10_000] : [10_000, 10_000_000]) {
  for (const groups of [10, rows / 50]) {
    for (const shuffled of quick ? [groups === 10] : [false, true]) await measure(rows, groups, shuffled);
  }
}
