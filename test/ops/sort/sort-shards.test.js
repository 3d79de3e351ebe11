import { describe, expect, it } from 'vitest';
import { col, count, DataFrame, desc, lag, lead, rank, sum, Window } from '../../../src/index.js';

const ROWS = 70_001;
const column = async (frame, expression) =>
  (await frame.withColumn('out', expression).collect()).column('out').toValues();
const firstDifference = (actual, expected) => expected.findIndex((value, row) => !Object.is(actual[row], value));

describe.each([
  ['doubles', (time) => time],
  ['bigints beyond 2^53', (time) => 2n ** 60n + BigInt(time)],
])('windows over rows that are in order of %s', (_, keyOf) => {
  /** Groups of `size` rows whose times rise, except that the row `tied` repeats the time before it. */
  function frameOf(size, tied) {
    const rows = Array.from({ length: ROWS }, (_, row) => row);
    const time = rows.map((row) => keyOf((row % size) - Number(row === tied)));
    return DataFrame.from({ id: rows.map((row) => Math.floor(row / size)), time, one: rows.map(() => 1) });
  }
  const byTime = Window.partitionBy('id').orderBy('time');

  it.each([undefined, 1, 32_767, 32_768, 32_769, ROWS - 1])('finds a lone tie at row %s', async (tied) => {
    for (const size of [50_000, 33]) {
      const ties = (row) => Number(row === tied && row % size > 0);
      const frame = frameOf(size, tied);
      const totals = Array.from({ length: ROWS }, (_, row) => (row % size) + 1 + ties(row + 1));
      const ranks = Array.from({ length: ROWS }, (_, row) => (row % size) + 1 - ties(row));
      expect(firstDifference(await column(frame, sum('one').over(byTime)), totals)).toBe(-1);
      expect(firstDifference(await column(frame, rank().over(byTime)), ranks)).toBe(-1);
    }
  });

  it('goes by the direction of the key', async () => {
    const [rising, falling] = [
      [1, 2, 3],
      [3, 2, 1],
    ].map((times) => DataFrame.from({ time: times.map(keyOf) }));
    expect(await column(rising, count().over(Window.orderBy(desc('time'))))).toEqual([3, 2, 1]);
    expect(await column(falling, count().over(Window.orderBy(desc('time'))))).toEqual([1, 2, 3]);
    expect(await column(falling, count().over(Window.orderBy('time')))).toEqual([3, 2, 1]);
  });
});

it('shifts by more rows than a partition has', async () => {
  const frame = DataFrame.from({ id: [1, 2, 2, 2], x: [1, 2, 3, 4] });
  const window = Window.partitionBy('id').orderBy('x');
  expect(await column(frame, lag('x', 2, { default: 0 }).over(window))).toEqual([0, 0, 0, 2]);
  expect(await column(frame, lead('x', 2, { default: 0 }).over(window))).toEqual([0, 4, 0, 0]);
  expect(await column(frame, lead('x', 2 ** 31 - 1, { default: 0 }).over(window))).toEqual([0, 0, 0, 0]);
  expect(await column(frame, lag('x', 2 ** 31 - 1, { default: 0 }).over(window))).toEqual([0, 0, 0, 0]);
});

it.each([1, 6, 8195, ROWS])(
  'filters %i rows in order, and drops those where the condition is missing',
  async (length) => {
    const x = Array.from({ length }, (_, row) => (row % 7 === 3 ? null : Math.cos(row * row)));
    const frame = DataFrame.from({ row: x.map((_, row) => BigInt(row)), x }).withColumn('up', col('x').gt(0));
    const expected = x.flatMap((value, row) => (value > 0 ? BigInt(row) : []));
    for (const condition of [col('x').gt(0), col('up')]) {
      const kept = (await frame.filter(condition).collect()).column('row').toValues();
      expect([kept.length, firstDifference(kept, expected)]).toEqual([expected.length, -1]);
    }
  },
);
