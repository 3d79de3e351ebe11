// The DataFrame's everyday operations beside Polars. The last cases have text or times that differ in every row.
import * as q from '../../dist/index.js';
import { assertClose, compare, quick, selected, summarise } from '../harness.mjs';
import { random as seeded } from '../market.mjs';
import { python } from '../python.mjs';

const { col, DataFrame, Window } = q;
const EFFORT = { seconds: 0, iterations: 2 };
const PATTERN = 'dd/MM/yyyy HH:mm:ss';
const byTime = Window.partitionBy('id').orderBy('time');
const lastRows = byTime.rowsBetween(-19, 0);
const column = (expression) => (frame) => frame.select({ out: expression });
const byId = (aggregate) => (frame) => frame.groupBy('id').agg({ out: aggregate });

/** Each gives a column `out`, whose count and sum are checked. Text counts as its length. */
const CASES = {
  fillna: (frame) => frame.select({ out: 'x' }).fillna(0),
  dropna: (frame) => frame.select('id', 'time', { out: 'x' }).dropna(),
  sample: (frame) => frame.select('id', 'time', { out: 'x' }).sample(0.1, 1),
  intersect: (frame, other) => frame.select('id', { out: 'n' }).intersect(other.select('id', { out: 'n' })),
  except: (frame, other) => frame.select('id', { out: 'n' }).except(other.select('id', { out: 'n' })),
  'union with missing columns': (frame) =>
    frame.select({ out: 'x' }).union(frame.select('y'), { allowMissingColumns: true }),
  'join with a condition': (frame, other) =>
    frame.select('id', { out: 'y' }).join(other, 'id', 'inner', { where: 'out > n' }),
  'as-of join without equal times': (frame) =>
    frame
      .select('id', 'time')
      .joinAsOf(frame.select('id', 'time', { out: 'y' }), { on: 'time', by: 'id', allowExactMatches: false }),
  rlike: column(col('name').rlike('1[0-4]\\.')),
  regexpExtract: column(q.regexpExtract('name', '([1-9]\\d*)\\.')),
  regexpReplace: column(q.regexpReplace('name', '0+', '-')),
  splitPart: column(q.splitPart('name', '.', 1)),
  concatWs: column(q.concatWs('/', 'name', 'n')),
  lpad: column(q.lpad('name', 16, '*')),
  instr: column(q.instr('name', '.')),
  toTimestamp: column(q.toTimestamp('stamp', PATTERN)),
  dateFormat: column(q.dateFormat('time', PATTERN)),
  unixTimestamp: column(q.unixTimestamp('time')),
  fromUnixtime: column(q.fromUnixtime('seconds')),
  lastDay: column(q.lastDay('time')),
  monthsBetween: column(q.monthsBetween('time', q.lit('2020-01-15'), false)),
  'dateAdd by a column': column(q.dateAdd('time', col('n'))),
  maxBy: byId(q.maxBy('n', 'y')),
  mode: byId(q.mode('n')),
  'countDistinct of two': byId(q.countDistinct('n', 'name')),
  'moving median': column(q.median('y').over(lastRows)),
  'moving percentile by range': column(q.percentile('y', 0.9).over(byTime.rangeBetween('-30d', 0))),
  'moving corr': column(q.corr('y', 'z').over(lastRows)),
  'moving covariance': column(q.covariance('y', 'z').over(lastRows)),
};

/** Generated rows by id and time. With `repeats`, each id has one name and all have the same times. */
function generate(rows, repeats) {
  const random = seeded(1);
  const length = quick ? 100 : 2000;
  const made = (cell) => new Float64Array(rows).map((_, row) => cell(row));
  return {
    id: made((row) => Math.floor(row / length)),
    code: made((row) => (repeats ? Math.floor(row / length) : row)),
    seconds: made((row) => 1.6e9 + (repeats ? (row % length) * 86_400 : row)),
    n: made(() => Math.floor(30 * random())),
    x: made(() => (random() < 0.05 ? Number.NaN : random())),
    y: made(() => 30 * random()),
    z: made(random),
  };
}

async function totalsOf(table) {
  const frame = DataFrame.from(table);
  const { kind } = table.column('out').type;
  const value = kind === 'string' ? q.length('out') : col('out').cast('float');
  return Object.values((await frame.agg({ count: q.count(value), sum: q.sum(value) }).head())[0]);
}

async function measure(rows, repeats, all) {
  const shape = `${rows.toLocaleString('en-US')} rows${repeats ? '' : ', all different'}`;
  const cases = all.filter((work) => selected(`${work}, ${shape}`));
  if (cases.length === 0) return [];
  const columns = generate(rows, repeats);
  const measured = python('everyday.py', columns, { cases, ...EFFORT });
  const frame = DataFrame.from(
    await DataFrame.from(columns)
      .cast({ id: 'integer', n: 'integer' })
      .withColumns({
        name: q.concat(q.lit('S'), 'code', q.lit('.US')),
        time: col('seconds').mul(1000).cast('timestamp'),
      })
      .withColumn('stamp', q.dateFormat('time', PATTERN))
      .collect(),
  );
  const ids = DataFrame.range(columns.id.at(-1) + 1);
  const other = DataFrame.from(await ids.withColumn('n', col('id').mod(30).cast('integer')).collect());
  const results = [];
  for (const work of cases) {
    // The two libraries draw different samples.
    const tolerance = work === 'sample' ? 20 / Math.sqrt(rows) : 1e-7;
    const check = async (ours, theirs) => assertClose(await totalsOf(ours), theirs, { tolerance });
    const peers = { Polars: { ...measured[work], check, target: 0.5 } };
    results.push(
      await compare(`${work}, ${shape}`, { rows, ours: () => CASES[work](frame, other).collect(), peers, ...EFFORT }),
    );
  }
  return results;
}

summarise('everyday operations', await measure(quick ? 10_000 : 10_000_000, true, Object.keys(CASES)), 'Polars', {
  least: 0.5,
});
await measure(quick ? 1000 : 500_000, false, ['regexpExtract', 'lpad', 'toTimestamp', 'dateFormat']);
