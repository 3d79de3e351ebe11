import { describe, expect, it } from 'vitest';
import {
  avg,
  col,
  corr,
  count,
  countDistinct,
  DataFrame,
  first,
  last,
  max,
  median,
  min,
  stddev,
  sum,
} from '../../../src/index.js';
import { columnsOf, trades, valuesOf } from './frames.js';

describe('groups', () => {
  it('has no deviation beside an infinity, wherever that comes', async () => {
    for (const x of [
      [1, 2, Infinity],
      [Infinity, 1, 2],
    ])
      expect(await valuesOf({ x }, stddev('x'))).toEqual([null]);
  });

  it('counts both zeros as one value, and missing ones not at all', async () => {
    const frame = DataFrame.from({ id: [1, 2, 1, 1, 3, 1, 3], x: [0, null, -0, Infinity, 2.5, Infinity, null] });
    expect((await columnsOf(frame.groupBy('id').agg({ n: countDistinct('x') }))).n).toEqual([2, 0, 1]);
  });

  it('merges the moments of rows that are reduced apart', async () => {
    const n = 4_300_000;
    const frame = DataFrame.range(n).agg({ s: stddev('id'), r: corr('id', col('id').pow(2)) });
    const [{ s, r }] = await frame.head();
    expect(s / Math.sqrt((n * (n + 1)) / 12)).toBeCloseTo(1, 9);
    expect(r).toBeCloseTo(Math.sqrt(15) / 4, 6);
  });

  it('aggregates in order of key, leaving out missing values', async () => {
    const range = max('price').sub(min('price')).as('range');
    const frame = trades
      .groupBy('id')
      .agg(sum('price'), range, { rows: count(), known: count('price'), end: last('price') });
    expect(await columnsOf(frame)).toEqual({
      id: [null, 'a', 'b'],
      'sum(price)': [7, 40, 2],
      range: [0, 20, 0],
      rows: [1, 2, 2],
      known: [1, 2, 1],
      end: [7, 30, null],
    });
  });

  it('gives one row for no rows, unless there are keys', async () => {
    const [none, all] = [
      trades.limit(0),
      { n: count(), s: sum('price'), m: median('price'), d: countDistinct('id'), f: first('id'), g: max('id') },
    ];
    expect(await none.agg(all).head()).toEqual([{ n: 0, s: null, m: null, d: 0, f: null, g: null }]);
    expect(await none.groupBy('id').agg(all).head()).toEqual([]);
    expect(await trades.select(avg('size').as('mean')).head()).toEqual([{ mean: 3 }]);
  });

  it('finds no spread in a constant, and no correlation with one', async () => {
    const frame = DataFrame.from({ x: [1, 2, 4], y: [0.1, 0.1, 0.1] });
    expect(await frame.agg({ s: stddev('y'), r: corr('x', 'y'), self: corr('x', 'x') }).head()).toEqual([
      { s: 0, r: null, self: expect.closeTo(1, 14) },
    ]);
  });

  it('merges the groups of a stream that is never held whole', async () => {
    const rows = 9e6;
    const frame = DataFrame.range(rows)
      .groupBy({ odd: 'id % 2' })
      .agg({ n: count(), s: sum('id'), d: stddev('id'), f: first('id'), m: max('id') });
    const half = rows / 2;
    const deviation = expect.closeTo(2 * Math.sqrt((half * (half + 1)) / 12), 3);
    expect(await frame.head(2, { maxBytes: 1e6 })).toEqual([
      { odd: 0, n: half, s: half * (half - 1), d: deviation, f: 0, m: rows - 2 },
      { odd: 1, n: half, s: half * half, d: deviation, f: 1, m: rows - 1 },
    ]);
  });

  it('pivots and unpivots', async () => {
    const long = DataFrame.from({ day: [1, 1, 2], id: ['y', 'x', 'y'], price: [1, 2, 3] });
    const wide = (await long.groupBy('day').pivot('id')).agg(sum('price'));
    expect(await columnsOf(wide)).toEqual({ day: [1, 2], x: [2, null], y: [1, 3] });
    expect(
      long
        .groupBy('day')
        .pivot('id', ['y'])
        .agg({ a: sum('price'), b: count() }).columns,
    ).toEqual(['day', 'y_a', 'y_b']);
    expect(await columnsOf(wide.unpivot(['day'], ['y', 'x'], 'id', 'price'))).toEqual({
      day: [1, 1, 2, 2],
      id: ['y', 'x', 'y', 'x'],
      price: [1, 2, 3, null],
    });
  });
});
