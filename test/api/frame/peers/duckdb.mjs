// Seeded property tests that hold joins, aggregates, sorts and windows against DuckDB.
import { createRequire } from 'node:module';
import { test } from 'node:test';
import fc from 'fast-check';
import * as q from '../../../../dist/index.js';
import { compareRows, tablesOf } from './tables.mjs';

// DuckDB is a native module, so it is installed with the benchmarks and not with the package.
const { DuckDBInstance } = createRequire(new URL('../../../../bench/', import.meta.url))('@duckdb/node-api');
const database = await (await DuckDBInstance.create()).connect();
const { table, load } = tablesOf(database);

const KEYS = ['text', 'small', 'float', 'long', 'flag', 'time'];
const keys = fc.uniqueArray(fc.constantFrom(...KEYS), { minLength: 1, maxLength: 3 });
const orders = keys.chain((names) =>
  fc.tuple(
    ...names.map((name) =>
      fc.record({ name: fc.constant(name), down: fc.boolean(), nulls: fc.constantFrom('first', 'last') }),
    ),
  ),
);
const ourOrder = (order) => order.map(({ name, down, nulls }) => (down ? q.desc : q.asc)(name, { nulls }));
const theirOrder = (order) =>
  order.map(({ name, down, nulls }) => `${name} ${down ? 'desc' : 'asc'} nulls ${nulls}`).join();

async function agree(frame, sql) {
  const theirs = (await database.runAndReadAll(sql)).getRowsJS();
  compareRows((await frame).map(Object.values), theirs, sql);
}
const rowsOf = async (frame) => (await frame.collect()).toRows();

/** Checks a property on many small tables, and on a few that are large enough for pieces and workers. */
function check(name, arbitraries, property) {
  const run = (sizes, numRuns) =>
    fc.assert(fc.asyncProperty(table(sizes), ...arbitraries, property), {
      seed: 4,
      numRuns,
      endOnFailure: numRuns < 10,
    });
  test(`${name}, on small tables`, () => run({ min: 0, max: 40 }, 150));
  test(`${name}, on large tables`, () => run({ min: 140_000, max: 150_000 }, 2));
}

check('sorts', [orders, fc.integer({ min: 1, max: 9 })], async (data, order, n) => {
  const sorted = (await load('a', data)).orderBy(...ourOrder(order));
  const sql = `from a order by ${theirOrder(order)}, place`;
  await agree(rowsOf(sorted), sql);
  await agree(sorted.head(n), `${sql} limit ${n}`);
  await agree(sorted.tail(n), `${sql} offset ${Math.max(data.rows - n, 0)}`);
});

const AGGREGATES = [
  [q.count(), 'count(*)'],
  [q.count('text'), 'count(text)'],
  [q.sum('float'), 'sum(float)'],
  [q.sum(q.col('long').mod(2 ** 40)), `sum(long % ${2 ** 40})`],
  [q.avg('small'), 'avg(small)'],
  [q.stddev('float'), 'stddev_samp(float)'],
  [q.variancePop('small'), 'var_pop(small)'],
  ...['text', 'long', 'time', 'float'].flatMap((name) => [
    [q.min(name), `min(${name})`],
    [q.max(name), `max(${name})`],
  ]),
];
const GROUPS_ONLY = [
  [q.countDistinct('long'), 'count(distinct long)'],
  [q.percentile('float', 0.3), 'quantile_cont(float, 0.3)'],
  [q.covariance('float', 'small'), 'covar_samp(float, small)'],
  [q.first('text'), 'first(text order by place)'],
  [q.last('long', { ignoreNulls: true }), 'any_value(long order by place desc)'],
];
const named = (calls, wrap = (call) => call) => Object.fromEntries(calls.map(([call], i) => [`out${i}`, wrap(call)]));

check('aggregates', [keys], async (data, names) => {
  const [frame, all] = [await load('a', data), [...AGGREGATES, ...GROUPS_ONLY]];
  const sql = all.map(([, text]) => text).join();
  await agree(
    rowsOf(frame.groupBy(...names).agg(named(all))),
    `select ${names}, ${sql} from a group by all order by ${names.map((name) => `${name} nulls first`)}`,
  );
  await agree(rowsOf(frame.agg(named(all))), `select ${sql} from a`);
  await agree(
    rowsOf(frame.distinct(...names).select('place')),
    `select min(place) from a group by ${names} order by 1`,
  );
});

check('joins', [table({ min: 0, max: 25 }), keys], async (data, other, names) => {
  const [a, b] = [await load('a', data), await load('b', other)];
  for (const how of ['inner', 'left', 'right', 'full', 'semi', 'anti']) {
    const places = how === 'semi' || how === 'anti' ? ['place'] : ['place', 'place_right'];
    const sql = `select a.place, ${places[1] ? 'b.place,' : ''} ${names} from a ${how} join b using (${names}) order by all nulls last`;
    await agree(rowsOf(a.join(b, names, how).select(...places, ...names)), sql);
  }
});

check(
  'as-of joins',
  [table({ min: 0, max: 60 }), fc.constantFrom('small', 'float', 'long', 'time'), fc.boolean()],
  async (data, other, on, forward) => {
    const [a, b] = [await load('a', data), (await load('b', other)).distinct('flag', on)];
    const distinct = `(select flag, ${on}, min(place) as place from b where ${on} is not null group by all) b`;
    const joined = a.joinAsOf(b, { on, by: 'flag', direction: forward ? 'forward' : 'backward' });
    const sql = `select a.place, b.place from a asof left join ${distinct} on a.flag = b.flag and a.${on} ${forward ? '<=' : '>='} b.${on} order by 1`;
    await agree(rowsOf(joined.select('place', 'place_right')), sql);
  },
);

check('windows', [keys, orders, fc.nat(4), fc.nat(2)], async (data, names, order, before, after) => {
  const frame = await load('a', data);
  const base = q.Window.partitionBy(...names.slice(1));
  const partition = names.length > 1 ? `partition by ${names.slice(1)}` : '';
  const ranks = [
    [q.rank(), 'rank()'],
    [q.denseRank(), 'dense_rank()'],
    [q.percentRank(), 'percent_rank()'],
    [q.cumeDist(), 'cume_dist()'],
  ];
  const shifts = [
    [q.lag('long', 2), 'lag(long, 2)'],
    [q.lead('text'), 'lead(text)'],
    [q.ntile(7), 'ntile(7)'],
  ];
  const cases = [
    [ranks, base.orderBy(...ourOrder(order)), `order by ${theirOrder(order)}`],
    [shifts, base.orderBy(...ourOrder(order)), `order by ${theirOrder(order)}, place`],
    [
      AGGREGATES.slice(0, 10),
      base.orderBy('place').rowsBetween(-before, after),
      `order by place rows between ${before} preceding and ${after} following`,
    ],
    [
      AGGREGATES.slice(0, 3),
      base.orderBy(q.desc('small')).rangeBetween(-before, after),
      `order by small desc nulls last range between ${before} preceding and ${after} following`,
    ],
  ];
  for (const [calls, window, spec] of cases) {
    const sql = `select ${calls.map(([, text]) => `${text} over w`)} from a window w as (${partition} ${spec}) order by place`;
    await agree(rowsOf(frame.select(named(calls, (call) => call.over(window)))), sql);
  }
});
