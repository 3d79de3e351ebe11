import { describe, expect, it } from 'vitest';
import { DataFrame } from '../../../../src/index.js';
import { columnsOf, recordingSource, valuesOf } from '../frames.js';

const trades = DataFrame.from({
  id: ['b', 'a', null, 'b', 'a'],
  price: [2, 10, 7, null, 30],
  size: Int32Array.of(1, 2, 3, 4, 5),
});

describe('joins', () => {
  const sectors = DataFrame.from({ ticker: ['a', 'c', null], size: [1, 2, 3] });
  const joined = (how) => columnsOf(trades.drop('price').join(sectors, { id: 'ticker' }, how));

  it('never matches missing keys, and keeps the order of the left', async () => {
    expect(await joined('inner')).toEqual({ id: ['a', 'a'], size: [2, 5], size_right: [1, 1] });
    expect(await joined('anti')).toEqual({ id: ['b', null, 'b'], size: [1, 3, 4] });
    expect(await joined('full')).toEqual({
      id: ['b', 'a', null, 'b', 'a', 'c', null],
      size: [1, 2, 3, 4, 5, null, null],
      size_right: [null, 1, null, null, 1, 2, 3],
    });
    expect(await trades.join(sectors, { id: 'ticker' }, 'right').select('id').tail(3)).toEqual([
      { id: 'a' },
      { id: 'c' },
      { id: null },
    ]);
    expect(await trades.crossJoin(sectors).count()).toBe(15);
  });

  it('finds the nearest row in time', async () => {
    const [left, right] = [
      DataFrame.from({ t: [5, 10, 1, null, 14] }),
      DataFrame.from({ t: [8, 2, 10, null, 2], v: [1, 2, 3, 4, 5] }),
    ];
    const values = (options) => valuesOf(left.joinAsOf(right, { on: 't', ...options }), 'v');
    expect(await values({})).toEqual([5, 3, null, null, 3]);
    expect(await values({ tolerance: 3 })).toEqual([5, 3, null, null, null]);
    expect(await values({ direction: 'forward' })).toEqual([1, 3, 5, null, null]);
    expect(await values({ direction: 'nearest' })).toEqual([5, 3, 5, null, 3]);
  });
});

it('lets batches grow to the size of the right side, from either end', async () => {
  const { frame, reads } = recordingSource(64, 10);
  const joined = frame.join(DataFrame.range(1000), { n: 'id' }).select('n');
  expect([await joined.head(1), reads]).toEqual([[{ n: 0 }], [0]]);
  const sizes = [];
  for await (const { numRows } of joined) sizes.push(numRows);
  expect(sizes).toEqual([10, 10, 20, 40, 80, 160, 320]);
  expect(await joined.tail(100)).toEqual(Array.from({ length: 100 }, (_, row) => ({ n: 540 + row })));
});
