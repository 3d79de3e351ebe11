// Cells of every type: casts, text, times, and the 64-bit values that doubles would round.
import { describe, expect, it } from 'vitest';
import * as q from '../../../../src/index.js';
import { timestamps, valuesOf } from '../frames.js';

const { col, DataFrame, expr, Window } = q;

describe('64-bit values', () => {
  const base = 1_700_000_000_000_000_000n;
  const stored = [base + 2n, null, base + 1n, base + 2n];
  const frame = DataFrame.from({ n: stored, t: timestamps('ns', stored), row: Int32Array.of(0, 1, 2, 3) });
  const byRow = Window.orderBy('row');

  it.each([
    [col('n').add(1).sub(col('row')), [base + 3n, null, base, base]],
    [col('n').neg().mod(10), [-2n, null, -1n, -2n]],
    [expr('n - (row + 1) * 2'), [base, null, base - 5n, base - 6n]],
    [expr('ABS(-n) == 1700000000000000001'), [false, null, true, false]],
    [expr('CLIP(COALESCE(n, 0), 5, 1700000000000000001)'), [base + 1n, 5n, base + 1n, base + 1n]],
    [q.when('row > 9', col('n').mul(col('n'))).otherwise(col('n')), stored],
    [col('n').isIn([base + 1n, 3]), [false, null, true, false]],
    [col('t').gt('2023-11-14T22:13:20.000000001Z'), [true, null, false, true]],
    [col('t').gt(new Date(1.7e12)), [true, null, true, true]],
    [q.dateAdd('t', '1s').cast('bigint').sub(col('n')), [1_000_000_000n, null, 1_000_000_000n, 1_000_000_000n]],
    [q.lag('n', 1, { default: -1 }).over(byRow), [-1n, base + 2n, null, base + 1n]],
    [q.LAG('t').over(byRow).cast('bigint'), [null, base + 2n, null, base + 1n]],
    [q.min('t').over(byRow).cast('bigint'), [base + 2n, base + 2n, base + 1n, base + 1n]],
    [q.sum(col('n').neg()).over(byRow), [-base - 2n, -base - 2n, -2n * base - 3n, -3n * base - 5n]],
    [q.rank().over(Window.orderBy('t')), [3, 1, 2, 3]],
    [q.count().over(Window.orderBy('t').rangeBetween('-1ns', '-1ns')), [1, 1, 0, 1]],
  ])('computes %s exactly', async (expression, expected) => {
    expect(await valuesOf(frame, expression)).toEqual(expected);
  });

  it('sorts, groups and joins exactly', async () => {
    expect(await valuesOf(frame.orderBy('t'), 'row')).toEqual([1, 2, 0, 3]);
    expect(await valuesOf(frame.filter(col('t').isNotNull()).orderBy('n'), 'row')).toEqual([2, 0, 3]);
    expect(await valuesOf(frame.groupBy('t').agg({ total: q.sum('n') }), 'total')).toEqual([
      null,
      base + 1n,
      2n * base + 4n,
    ]);
    const other = DataFrame.from({ t: timestamps('ns', [base + 1n]), found: [true] });
    expect(await valuesOf(frame.join(other, 't'), 'row')).toEqual([2]);
    expect(await valuesOf(frame.joinAsOf(other, { on: 't', tolerance: '0ns' }), 'found')).toEqual([
      null,
      null,
      true,
      null,
    ]);
    const extremes = [2n ** 63n - 1n, -(2n ** 63n), 2n ** 63n - 2n, 1n - 2n ** 63n];
    expect(await valuesOf(DataFrame.from({ n: extremes }).orderBy('n'), 'n')).toEqual(
      [1, 3, 2, 0].map((i) => extremes[i]),
    );
  });

  it('makes an overflow an error', async () => {
    await expect(valuesOf(frame, col('n').mul(6))).rejects.toMatchObject({ code: 'INTEGER_OVERFLOW' });
    await expect(frame.union(frame).agg(q.sum('n')).head()).rejects.toMatchObject({ code: 'INTEGER_OVERFLOW' });
  });
});
