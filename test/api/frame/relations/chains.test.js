import fc from 'fast-check';
import { expect, it } from 'vitest';
import { col, DataFrame, lag, udf, Window } from '../../../../src/index.js';

const start = DataFrame.from({ t: [0, 1, 2, 3], a: [1, 2, 4, 8], b: [3, 1, 4, 1] });
const STEPS = {
  add: (from) => col(from).add(col('t')),
  copy: (from) => col(from),
  lag: (from) => lag(from).over(Window.orderBy('t')),
};

it('gives what collecting after each withColumn gives, on every branch', async () => {
  const step = fc.record({
    parent: fc.nat(2),
    name: fc.constantFrom('a', 'b', 'c', 'd'),
    from: fc.nat(),
    kind: fc.constantFrom(...Object.keys(STEPS)),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 10 }), async (steps) => {
    const pairs = [[start, start]];
    for (const { parent, name, from, kind } of steps) {
      const [chained, plain] = pairs.at(-1 - parent) ?? pairs[0];
      const formula = STEPS[kind](plain.columns[from % plain.columns.length]);
      pairs.push([chained.withColumn(name, formula), DataFrame.from(await plain.withColumn(name, formula).collect())]);
    }
    for (const [chained, plain] of pairs) {
      expect(chained.schema).toEqual(plain.schema);
      expect(await chained.head()).toEqual(await plain.head());
      const part = (frame) => frame.filter('a > 2').select(frame.columns.at(-1)).tail(2);
      expect(await part(chained)).toEqual(await part(plain));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

it('passes a condition to the source under the name that it has there, and computes no unread column', async () => {
  const unread = udf(() => expect.unreachable());
  const frame = start.withColumn('c', 'a').withColumn('a', 'b + 1').withColumn('d', unread('b'));
  const kept = frame.filter('c > 2 && a > 2').select('t');
  expect(kept.explain()).toMatch(/Read \[.*\] where a > 2 from/);
  expect(await kept.head()).toEqual([{ t: 2 }]);
});

/** The least time of a few runs, which a busy machine disturbs least. */
async function timeOf(run) {
  let least = Infinity;
  for (let i = 0; i < 4; i++) {
    const started = performance.now();
    await run();
    least = Math.min(least, performance.now() - started);
  }
  return least;
}

it.each([
  ['withColumn', 100, (frame, i) => frame.withColumn(`c${i}`, col('a').add(i))],
  ['union', 1000, (frame) => frame.union(start)],
])('takes as long for one chain of %s as for ten that are a tenth as long', async (_, length, step) => {
  const chain = (steps) =>
    Array.from({ length: steps }, (_, i) => i)
      .reduce(step, start)
      .collect();
  const short = await timeOf(async () => {
    for (let i = 0; i < 10; i++) await chain(length);
  });
  expect(await timeOf(() => chain(10 * length))).toBeLessThan(3 * short);
});

it('refuses a union that doubles without end', () => {
  expect(() => Array.from({ length: 40 }).reduce((frame) => frame.union(frame), start)).toThrow(/a million parts/);
});
