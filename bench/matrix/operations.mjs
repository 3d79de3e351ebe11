// A case for each operation of the DataFrame, whose name is the case's first word. `ours` gives a frame or an action's
// result, and `arquero` gets the same inputs as its tables. The column `value`, or else `Close`, is the answer.
import * as q from '../../dist/index.js';
import { MOVING, RANKS, ROW_WISE, SHIFTS, WHOLE } from './expressions.mjs';

const { DataFrame, Window } = q;
const byId = Window.partitionBy('id').orderBy('date');
const MINUTE = 60_000;

const METHODS = {
  from: [({ columns }) => DataFrame.from(columns)],
  fromSource: [({ table }) => DataFrame.fromSource({ schema: table.schema, partitions: 1, read: () => table })],
  range: [({ table }) => DataFrame.range(table.numRows).rename({ id: 'value' })],
  select: [({ frame }) => frame.select('id', 'Close'), ({ frame }) => frame.select('id', 'Close')],
  withColumn: [
    ({ frame }) => frame.withColumn('value', 'Close / Open - 1'),
    ({ frame }) => frame.derive({ value: 'd.Close / d.Open - 1' }),
  ],
  withColumns: [({ frame }) => frame.withColumns({ value: 'Close - Open', twice: '2 * Close' })],
  drop: [({ frame }) => frame.drop('Open')],
  rename: [({ frame }) => frame.rename({ Close: 'value' }), ({ frame }) => frame.rename({ Close: 'value' })],
  cast: [({ frame }) => frame.cast({ Volume: 'bigint' })],
  filter: [({ frame }) => frame.filter('Volume > 6e5'), ({ frame }) => frame.filter('d.Volume > 6e5').reify()],
  where: [({ frame }) => frame.where("name == 'S0'"), ({ frame }) => frame.filter("d.name === 'S0'").reify()],
  distinct: [({ frame }) => frame.distinct('Volume'), ({ frame }) => frame.dedupe('Volume').reify()],
  orderBy: [({ frame }) => frame.orderBy('Close'), ({ frame }) => frame.orderby('Close').reify()],
  'orderBy two keys': [
    ({ frame }) => frame.orderBy('date', 'name'),
    ({ frame }) => frame.orderby('date', 'name').reify(),
  ],
  limit: [({ frame }) => frame.orderBy('Close').limit(100), ({ frame }) => frame.orderby('Close').slice(0, 100)],
  union: [({ frame }) => frame.union(frame), ({ frame }) => frame.concat(frame)],
  intersect: [({ frame }) => frame.intersect(frame.filter('Volume > 6e5'))],
  except: [({ frame }) => frame.except(frame.filter('Volume > 6e5'))],
  fillna: [({ frame }) => frame.fillna(0)],
  dropna: [({ frame }) => frame.dropna()],
  sample: [({ frame }) => frame.sample(0.5, 1)],
  groupBy: [
    ({ frame }) => frame.groupBy('date').count().rename({ count: 'value' }),
    ({ frame }) => frame.groupby('date').count({ as: 'value' }),
  ],
  agg: [({ frame }) => frame.agg({ value: q.sum('Close') }), ({ frame }) => frame.rollup({ value: 'op.sum(d.Close)' })],
  pivot: [
    ({ frame }) =>
      frame
        .withColumn('k', 'date % 5')
        .groupBy('id')
        .pivot('k', [0, 1, 2, 3, 4])
        .agg(q.sum('Close'))
        .rename({ 0: 'value' }),
    ({ frame }) =>
      frame.derive({ k: 'd.date % 5' }).groupby('id').pivot('k', { sum: 'op.sum(d.Close)' }).rename({ 0: 'value' }),
  ],
  unpivot: [
    ({ frame }) => frame.unpivot(['id'], ['Open', 'Close']),
    ({ frame }) => frame.select('id', 'Open', 'Close').fold(['Open', 'Close']),
  ],
  resample: [({ frame }) => frame.resample('time', '1h', { by: 'id' }).agg({ value: q.last('Close') })],
  join: [({ frame, weights }) => frame.join(weights, 'id'), ({ frame, weights }) => frame.join(weights, 'id')],
  'join on two keys': [
    ({ frame }) => frame.join(frame.select('id', 'date', { value: 'Open' }), ['id', 'date'], 'left'),
    ({ frame }) => frame.join_left(frame.select('id', 'date', { Open: 'value' }), [['id', 'date']]),
  ],
  crossJoin: [
    ({ frame }) => frame.crossJoin(DataFrame.from({ value: [1, 2] })),
    ({ aq, frame }) => frame.cross(aq.table({ value: [1, 2] })),
  ],
  joinAsOf: [({ frame }) => frame.joinAsOf(frame.select('id', 'date', { value: 'Open' }), { on: 'date', by: 'id' })],
  repartition: [({ frame }) => frame.repartition(8, 'id')],
  cache: [({ frame }) => frame.cache()],
  transform: [({ frame }) => frame.transform((rows) => rows.withColumn('value', '2 * Close'))],
  collect: [({ frame }) => frame],
  'count of rows': [
    ({ frame }) => frame.filter('Volume > 6e5').count(),
    ({ frame }) => frame.filter('d.Volume > 6e5').numRows(),
  ],
  head: [async ({ frame }) => (await frame.orderBy('Volume').head())[0].Volume],
  tail: [async ({ frame }) => (await frame.orderBy('Volume').tail())[0].Volume],
  describe: [async ({ frame }) => (await frame.describe()).numRows],
  batches: [({ frame }) => rowsIn(frame.withColumn('value', '2 * Close').batches())],
  toUplot: [({ table }) => q.toUplot(table, table.column('id').get(0), ['Close'])[0].length],
  toLightweightCharts: [
    ({ table }) => q.toLightweightCharts(table, table.column('id').get(0), { value: 'Close' }).length,
  ],
  poissonDistributions: [({ frame }) => q.poissonDistributions(frame, { rate: 'Close', quantiles: [0.95] })],
  forecast: [
    async ({ table }) => {
      const days = DataFrame.range(table.numRows).select({ item: 'FLOOR(id / 500)', day: 'id % 500', sold: 'id % 7' });
      const { forecasts } = await q.forecast(days, { id: 'item', time: 'day', demand: 'sold' });
      return DataFrame.from(forecasts).rename({ mean: 'value' });
    },
  ],
};

async function rowsIn(batches) {
  let rows = 0;
  for await (const { numRows } of batches) rows += numRows;
  return rows;
}

/** Cases that put each of some expressions to one use. */
const using = (expressions, suffix, ours, arquero) =>
  Object.entries(expressions).map(([name, [value, text]]) => ({
    name: name + suffix,
    hasWindow: suffix.includes('moving'),
    ours: (inputs) => ours(inputs, value),
    arquero: text && ((inputs) => arquero(inputs, text)),
  }));
const over = (spec) => (inputs, value) => inputs.frame.withColumn('value', value.over(spec(inputs)));
const rolling = (back) => (inputs, text) =>
  inputs.frame
    .groupby('id')
    .orderby('date')
    .derive({ value: inputs.aq.rolling(text, [-back(inputs), 0]) });

export const OPERATIONS = [
  ...Object.entries(METHODS).map(([name, [ours, arquero]]) => ({ name, ours, arquero })),
  ...using(
    ROW_WISE,
    '',
    ({ frame }, value) => frame.withColumn('value', value),
    ({ frame }, value) => frame.derive({ value }),
  ),
  ...using(
    { ...MOVING, ...WHOLE },
    ' by id',
    ({ frame }, value) => frame.groupBy('id').agg({ value }),
    ({ frame }, value) => frame.groupby('id').rollup({ value }),
  ),
  ...using(
    MOVING,
    ' moving',
    over(({ window }) => byId.rowsBetween(1 - window, 0)),
    rolling(({ window }) => window - 1),
  ),
  ...using(
    { avg: [q.avg('Close')] },
    ' moving by value',
    over(({ window }) => byId.rangeBetween(1 - window, 0)),
  ),
  ...using(
    { sum: MOVING.sum, max: MOVING.max, ...SHIFTS },
    ' along dates',
    over(() => byId),
    rolling(() => Infinity),
  ),
  ...using(
    WHOLE,
    ' over each date',
    over(() => Window.partitionBy('date')),
    ({ frame }, value) => frame.groupby('date').derive({ value }),
  ),
  ...using(
    RANKS,
    ' in each date',
    over(() => Window.partitionBy('date').orderBy('Close')),
    ({ frame }, value) => frame.groupby('date').orderby('Close').derive({ value }),
  ),
  // It comes last, because its objects slow every later garbage collection.
  {
    name: 'fromRows',
    ours: ({ objects }) => DataFrame.fromRows(objects()),
    arquero: ({ aq, objects }) => aq.from(objects()),
  },
];

/** What the operations work on. Text and times are added to the numbers, and times are a minute apart. */
export async function inputsOf({ given: { id, date, Open, Close, Volume }, series, window = 20 }) {
  const columns = { id, date, Open, Close, Volume };
  const time = q.expr(`1.7e12 + ${MINUTE} * date`).cast('timestamp');
  const table = await DataFrame.from(columns)
    .withColumns({ name: q.concat(q.lit('S'), 'id'), time })
    .collect();
  const weights = DataFrame.range(series.length).cast({ id: 'integer' }).withColumn('value', 'id / 2');
  let objects;
  return {
    ...{ columns, table, window, frame: DataFrame.from(table), weights: DataFrame.from(await weights.collect()) },
    objects: () => (objects ??= table.toRows()),
  };
}
