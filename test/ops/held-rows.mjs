// Runs one DataFrame action, named by its argument, and prints its outcome and how far the process grew.
import { col, concat, count, DataFrame, first, lag, lit, median, sum, Table, Window } from '../../dist/index.js';

/** Generated rows without end, whose number is not known in advance. Each `id` is new. */
const numbers = DataFrame.range(1e9).filter('id >= 0').withColumn('x', '-id / 2');

/** Generated rows that each have another kilobyte of text. */
function texts(partitions) {
  const read = (partition) => {
    const id = Float64Array.from({ length: 1000 }, (_, row) => 1000 * partition + row);
    return Table.from({ id, x: id, text: Array.from(id, (value) => Buffer.alloc(1000, `${value} `).latin1Slice()) });
  };
  return DataFrame.fromSource({ schema: read(0).schema, partitions, read });
}

const one = DataFrame.from({ id: [1] });
const endless = texts(1e6);
const wide = Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`c${i}`, `id + ${i}`]));

const FRAMES = {
  collect: () => numbers,
  cache: () => numbers.cache().limit(1),
  groupBy: () => DataFrame.range(1e9).groupBy('id').count(),
  'groupBy with hashed keys': () => numbers.groupBy('x', 'id').agg({ total: sum('x') }),
  distinct: () => numbers.distinct(),
  median: () => numbers.agg({ middle: median('x') }),
  sort: () => numbers.orderBy('x'),
  repartition: () => numbers.repartition(2, 'x'),
  window: () => numbers.withColumn('before', lag('x').over(Window.orderBy('x'))),
  join: () => one.join(numbers, 'id'),
  'cross join': () => numbers.crossJoin(DataFrame.range(1000)),
  'as-of join': () => one.joinAsOf(numbers, { on: 'id' }),
  pivot: () => numbers.groupBy('id').pivot('x', [0, -1]).agg({ rows: count() }),
  unpivot: () => numbers.withColumns(wide).unpivot(['id']),
  'many new columns': () => numbers.withColumns(wide),
  'collect text': () => endless,
  'group text': () => endless.groupBy('text').count(),
  'sort text': () => endless.orderBy('text'),
  'join text': () => one.join(endless, 'id'),
  'make text': () => numbers.select({ text: concat(lit('x'.repeat(300)), col('id').cast('string')) }),
  'top text': () => texts(300).orderBy('x').limit(5),
  'filtered text': () => texts(300).filter('id % 1000 == 0'),
  'first text': () =>
    texts(300)
      .groupBy({ odd: 'id % 2' })
      .agg({ text: first('text') }),
  'few groups': () => DataFrame.range(1e7).groupBy({ key: 'id % 1000' }).count(),
};

const [name, maxBytes] = process.argv.slice(2);
const before = process.memoryUsage.rss();
const outcome = await FRAMES[name]()
  .collect({ maxBytes: Number(maxBytes), threads: 1 })
  .then(
    ({ numRows }) => ({ numRows }),
    ({ code, message }) => ({ code, message }),
  );
console.log(JSON.stringify({ ...outcome, grownBytes: 1024 * process.resourceUsage().maxRSS - before }));
