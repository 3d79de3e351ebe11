import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as q from '../../../src/index.js';
import { columnsOf, expectRefusal, randomNumbers, valuesOf } from '../../api/frame/frames.js';

const { col, DataFrame, desc, Engine, expr, lag, Window } = q;
const inOrder = Window.orderBy('t');
const along = (x, call, window = inOrder) => valuesOf({ x, t: x.map((_, t) => t) }, call.over(window));

describe('hard cases', () => {
  it('gives the remainder to the first buckets', async () => {
    expect(await along(new Array(10).fill(0), q.ntile(4))).toEqual([1, 1, 1, 2, 2, 2, 3, 3, 4, 4]);
    expect(await along([0, 0, 0], q.ntile(10))).toEqual([1, 2, 3]);
  });

  it('keeps a real null in spite of a default, and skips nulls when asked to', async () => {
    expect(await along([1, null, 3], lag('x', 1, { default: -1 }))).toEqual([-1, 1, null]);
    expect(await along([1, 2, null, 4], lag('x', 2, { ignoreNulls: true }))).toEqual([null, null, 1, 1]);
    expect(await along([null, 2, 3], lag('x', 1, { default: 0, ignoreNulls: true }))).toEqual([0, 0, 2]);
  });

  it('points a column that lags itself to RECUR', () => {
    expectRefusal(
      () => DataFrame.range(8).withColumn('f', lag('f').over(Window.orderBy('id'))),
      'UNKNOWN_COLUMN',
      /RECUR/,
    );
  });

  it('counts an infinity as a value, where a formula takes it for a gap', async () => {
    const x = [1, Infinity, null, 2, 4];
    const lastTwo = inOrder.rowsBetween(-1, 0);
    expect(await along(x, q.avg('x'), lastTwo)).toEqual([1, Infinity, Infinity, 2, 3]);
    expect(await along(x, q.SMA('x', 2, { minPeriods: 1 }))).toEqual([1, 1, null, 2, 3]);
    expect((await along(x, q.percentile('x', 0.9), Window.partitionBy(q.lit(1))))[0]).toBe(Infinity);
  });

  it('forgets an outlier that has left the frame', async () => {
    const lastThree = inOrder.rowsBetween(-2, 0);
    expect((await along([1e15, 1, 2, 3], q.stddev('x'), lastThree)).at(-1)).toBe(1);
    expect((await along([1e300, 0.1, 0.2, 0.3], q.sum('x'), lastThree)).at(-1)).toBeCloseTo(0.6, 15);
    expect((await along([138, 136, 137, 137, 135, 136, 135, 135, 135], q.variance('x'), lastThree)).at(-1)).toBe(0);
    expect(await along([Infinity, 1, 2], q.max('x'), inOrder.rowsBetween(-1, 0))).toEqual([Infinity, Infinity, 2]);
  });
});

it('agrees with a plain loop over any frame', async () => {
  const cell = fc.option(fc.integer({ min: -4, max: 4 }), { freq: 4 });
  const offset = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constantFrom(-Infinity, Infinity));
  const ends = fc.tuple(offset, offset).filter(([start, end]) => start <= end && start < Infinity && end > -Infinity);
  const rows = fc.array(fc.record({ g: fc.boolean(), t: cell, x: cell }), { minLength: 1, maxLength: 30 });
  const present = (values) => values.filter((value) => value !== null);
  const references = [
    [q.count('x'), (values) => present(values).length],
    [q.sum('x'), (values) => present(values).reduce((a, b) => a + b, null)],
    [q.max('x'), (values) => present(values).toSorted((a, b) => b - a)[0] ?? null],
    [q.last('x'), (values) => values.at(-1) ?? null],
    [q.nthValue('x', 2, { ignoreNulls: true }), (values) => present(values)[1] ?? null],
  ];
  const property = fc.asyncProperty(
    rows,
    ends,
    fc.constantFrom('rows', 'range'),
    fc.boolean(),
    async (data, [start, end], unit, down) => {
      const key = ({ t }) => (down ? -1 : 1) * (t ?? -100);
      const frameOf = (row) => {
        const sorted = data.filter(({ g }) => g === row.g).sort((a, b) => key(a) - key(b));
        const bare = unit === 'range' && row.t === null;
        const [low, high] = [start, end].map((bound) => (bare && Number.isFinite(bound) ? 0 : bound));
        const distance = (other, at) => (unit === 'rows' ? at - sorted.indexOf(row) : key(other) - key(row));
        return sorted
          .filter((other, at) => distance(other, at) >= low && distance(other, at) <= high)
          .map(({ x }) => x);
      };
      const window = Window.partitionBy('g')
        .orderBy(down ? desc('t') : 't')
        [`${unit}Between`](start, end);
      for (const [call, reference] of references) {
        expect(await valuesOf(DataFrame.fromRows(data), call.over(window))).toEqual(
          data.map((row) => reference(frameOf(row))),
        );
      }
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

it('works on cells of every type', async () => {
  const [early, late] = [new Date('2024-01-01'), new Date('2024-02-01')];
  expect(await along([late, early], lag('x', 1, { default: '2020-01-01' }))).toEqual([new Date('2020-01-01'), late]);
  expect(await along(['b', null, 'a', 'c'], q.max('x'), inOrder.rowsBetween(-1, 0))).toEqual(['b', 'b', 'a', 'c']);
  expect(await along([true, false], q.lead('x'))).toEqual([false, null]);
  expect(await along([late, early], q.count(), Window.orderBy('x').rangeBetween('-31d', 0))).toEqual([2, 1]);
  expect(await along([1, 9, 2], q.median('x'), Window)).toEqual([2, 2, 2]);
  expect(await along([], lag('x').add(q.SMA('x', 2)).add(q.sum('x')), Window.partitionBy('x').orderBy('t'))).toEqual(
    [],
  );
});

describe('formulas', () => {
  it('runs a recurrence forwards, backwards and in 64 bits', async () => {
    const fibonacci = 'RECUR(PREV(1) + PREV(2), [0, 1])';
    expect(await valuesOf(DataFrame.range(8), expr(fibonacci).over(Window.orderBy('id')))).toEqual([
      0, 1, 1, 2, 3, 5, 8, 13,
    ]);
    expect(await valuesOf(DataFrame.range(5), expr(fibonacci).over(Window.orderBy(desc('id'))))).toEqual([
      3, 2, 1, 1, 0,
    ]);
    const exact = q.RECUR('PREV(1) + PREV(2)', [0, 1], { type: 'bigint' }).over(Window.orderBy('id'));
    expect((await valuesOf(DataFrame.range(93), exact.add(1))).at(-1)).toBe(7540113804746346430n);
  });

  it('takes a partition as the cross-section, or with a time series the rows of equal order', async () => {
    const data = { id: ['b', 'a', 'b', 'a'], t: [1, 1, 2, 2], x: [1, 2, 9, 3] };
    const byId = Window.partitionBy('id').orderBy('t');
    expect(await valuesOf(data, q.RANK('x').over(Window.partitionBy('t')))).toEqual([2, 1, 1, 2]);
    expect(await valuesOf(data, expr('RANK(DIFF(x))').over(byId))).toEqual([null, null, 1, 2]);
    await expect(valuesOf({ ...data, t: [1, 1, 1, 2] }, expr('RANK(DIFF(x))').over(byId))).rejects.toThrow(
      'partition and order b, 1',
    );
  });
});

describe.each([3, 2000])('300,000 shuffled rows in %i series', (series) => {
  const [rows, random] = [300_000, randomNumbers(series)];
  const places = Array.from({ length: rows }, (_, row) => (row * 7919) % rows);
  const data = {
    id: places.map((place) => `s${place % series}`),
    date: places.map((place) => new Date(864e5 * Math.floor(place / series))),
    x: places.map(() => (random() < 0.01 ? null : Math.round(random() * 1e4))),
  };
  const byId = Window.partitionBy('id').orderBy('date');

  it("gives an engine's results, whatever the threads and the order of rows", async () => {
    const formulas = { rsi: 'RSI(x, 14)', decile: 'DECILE(SMA(x, 3))' };
    const engine = new Engine();
    await engine.frames.bind('prices', DataFrame.from(data), { id: 'id', time: 'date' });
    const expected = await engine.history(formulas);
    await engine.close();
    const columns = Object.fromEntries(Object.entries(formulas).map(([name, text]) => [name, expr(text).over(byId)]));
    for (const [frame, threads] of [
      [DataFrame.from(data), 2],
      [DataFrame.from(data).orderBy('id', 'date'), 1],
    ]) {
      const actual = await frame.withColumns(columns).orderBy('id', 'date').collect({ threads });
      for (const name of Object.keys(formulas)) {
        const [ours, theirs] = [actual, expected].map((table) => table.column(name).toArray());
        expect(ours.findIndex((value, row) => !Object.is(value, theirs[row]))).toBe(-1);
      }
    }
  });

  it('puts each result back in its own row', async () => {
    const frame = DataFrame.from(data).withColumns({ before: lag('x').over(byId), place: q.rowNumber().over(byId) });
    const { before, place } = await columnsOf(frame, { threads: 2 });
    const rowOf = new Map(places.map((at, row) => [at, row]));
    const isRight = (at, row) =>
      place[row] === Math.floor(at / series) + 1 && before[row] === (data.x[rowOf.get(at - series)] ?? null);
    expect(places.every(isRight)).toBe(true);
  });
});

it.each([
  [/lag needs a window with orderBy/, lag('x').over(Window.partitionBy('t'))],
  [/rank reads other rows/, q.rank()],
  [/RSI.* needs an ordered window/, expr('RSI(x)')],
  [/RSI.* needs an ordered window/, expr('RSI(x)').over(Window.partitionBy('t'))],
  [/takes no frame/, lag('x').over(inOrder.rowsBetween(-1, 0))],
  [/takes no frame/, expr('SMA(x, 2)').over(inOrder.rowsBetween(-1, 0))],
  [/rowsBetween needs a window with orderBy/, q.sum('x').over(Window.rowsBetween(-1, 0))],
  [/start before it ends/, q.sum('x').over(inOrder.rowsBetween(1, 0))],
  [/exactly one order key/, q.sum('x').over(Window.orderBy('t', 'x').rangeBetween(-1, 0))],
  [/whole partitions/, q.mode('x').over(inOrder)],
  [/needs no window/, col('x').add(1).over(inOrder)],
])('refuses a window at once: %s', (message, call) => {
  expectRefusal(() => DataFrame.from({ x: [1], t: [1] }).withColumn('out', call), 'BAD_WINDOW', message);
});
