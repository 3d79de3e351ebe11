import { describe, expect, it } from 'vitest';
import { col, DataFrame, desc, lit, rank, rowNumber, sum, Table, Window } from '../../../src/index.js';
import { columnsOf, recordingSource, timestamps } from './frames.js';

const numbers = (rows) => rows.map(({ n }) => n);

describe('head and tail', () => {
  it.each([
    ['head', 3, [0, 1, 2], [0]],
    ['head', 10, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], [0]],
    ['head', 0, [], []],
    ['tail', 2, [998, 999], [99]],
    ['tail', 11, [989, 990, 991, 992, 993, 994, 995, 996, 997, 998, 999], [99, 98]],
  ])('%s(%i) reads only the partitions that it needs', async (action, n, expected, partitions) => {
    const { frame, reads } = recordingSource(100, 10);
    expect(numbers(await frame[action](n))).toEqual(expected);
    expect(reads).toEqual(partitions);
  });

  it('stops early through filters, projections and joins', async () => {
    const { frame, reads } = recordingSource(100, 10);
    const sparse = frame
      .withColumn('m', 'n % 25')
      .filter('m == 0')
      .join(DataFrame.from({ m: [0] }), 'm')
      .select('n');
    expect(reads).toEqual([]);
    expect(numbers(await sparse.head(2))).toEqual([0, 25]);
    expect(reads.splice(0)).toEqual([0, 1, 2]);
    expect(numbers(await sparse.tail(2))).toEqual([950, 975]);
    expect(reads).toEqual([99, 98, 97, 96, 95]);
  });

  it('reads only the near end of a union', async () => {
    const [a, b] = [recordingSource(5, 2), recordingSource(2, 2)];
    expect(numbers(await a.frame.union(b.frame).tail(5))).toEqual([9, 0, 1, 2, 3]);
    expect([a.reads.splice(0), b.reads.splice(0)]).toEqual([[4], [1, 0]]);
    await a.frame.union(b.frame).head(3);
    expect([a.reads, b.reads]).toEqual([[0, 1], []]);
  });

  it('finds the end of a limit', async () => {
    const { frame, reads } = recordingSource(100, 10);
    expect(numbers(await frame.limit(25).tail(2))).toEqual([23, 24]);
    expect(reads).toEqual([0, 1, 2]);
    expect(numbers(await frame.limit(25).filter('n % 10 == 1').tail(2))).toEqual([11, 21]);
  });

  it('answers at once on ten billion rows', async () => {
    const range = DataFrame.range(1e10);
    expect(await range.filter('id % 7 == 0').tail(2)).toEqual([{ id: 9_999_999_989 }, { id: 9_999_999_996 }]);
    expect(await range.filter(col('id').lt(5)).tail(2)).toEqual([{ id: 3 }, { id: 4 }]);
    expect(await range.withColumn('x', 'id * 2').count()).toBe(1e10);
  });

  it('selects the top rows without holding the rest', async () => {
    const frame = DataFrame.range(5e6).orderBy(desc(col('id').mod(1000)), 'id');
    expect(await frame.head(2, { maxBytes: 1e4 })).toEqual([{ id: 999 }, { id: 1999 }]);
    expect(await frame.tail(2, { maxBytes: 1e4 })).toEqual([{ id: 4_998_000 }, { id: 4_999_000 }]);
    await expect(frame.collect({ maxBytes: 1e4 })).rejects.toMatchObject({ code: 'TOO_LARGE' });
  });
});

describe('pushdown', () => {
  it('asks a source only for what is used, under its own names', async () => {
    const { frame, requests } = recordingSource(1, 10);
    const renamed = frame.withColumn('unused', 'twice + 1').rename({ n: 'm' }).orderBy('m');
    const result = renamed.filter("-1 < m && (label == 'n0' || label == 'n1') && m % 2 == 0").select('m');
    expect(await columnsOf(result)).toEqual({ m: [0, 4, 6] });
    expect(requests[0]).toMatchObject({
      columns: ['n', 'label'],
      conditions: [
        { column: 'n', operator: '>', value: -1 },
        { column: 'label', operator: 'in', values: ['n0', 'n1'] },
      ],
    });
    await frame.count();
    expect(requests[1].columns).toEqual([]);
  });

  it.each([
    ['a limit', (frame) => frame.limit(3)],
    ['a window', (frame) => frame.withColumn('place', rowNumber().over(Window.orderBy('twice')))],
    ['a filter on a window', (frame) => frame.filter(rowNumber().over(Window.orderBy('twice')).le(3))],
    ['distinct on other columns', (frame) => frame.distinct('label')],
    ['a new column of the same name', (frame) => frame.withColumn('n', 'n + 1')],
    ['a full join', (frame) => frame.join(DataFrame.from({ n: [1] }), 'n', 'full')],
  ])('pushes no condition through %s', async (_, step) => {
    const { frame, requests } = recordingSource(1, 10);
    await step(frame).filter('n > 1').collect();
    expect(requests[0].conditions).toEqual([]);
  });

  it('gives times as Dates, and only when they are exact', async () => {
    const table = Table.from({ t: timestamps('ns', [0n]) });
    const asked = [];
    const read = (_, { conditions }) => asked.push(...conditions) && table;
    const frame = DataFrame.fromSource({ schema: table.schema, partitions: 1, read });
    await frame.filter("t >= '2024-03-11' && t < '2025-01-01T00:00:00.000000001'").collect();
    expect(asked).toEqual([{ column: 't', operator: '>=', value: new Date('2024-03-11') }]);
  });

  it('names a partition that does not match its schema', async () => {
    const { schema } = Table.from({ x: [1] });
    const frame = DataFrame.fromSource({ schema, partitions: 1, read: () => Table.from({ x: ['1'] }) });
    await expect(frame.collect()).rejects.toThrow('Partition 0 of the source has x as string, not float.');
  });
});

describe('actions', () => {
  it('reads a batch only when it is asked for', async () => {
    const { frame, reads } = recordingSource(100, 10);
    for await (const batch of frame.select('n')) {
      expect(batch.columnNames).toEqual(['n']);
      if (batch.column('n').get(0) === 10) break;
    }
    expect(reads).toEqual([0, 1]);
  });

  it('reads a cached frame once', async () => {
    const { frame, reads } = recordingSource(2, 10);
    const cached = frame.filter('n > 4').cache();
    expect([await cached.count(), numbers(await cached.tail(1))]).toEqual([15, [19]]);
    expect(reads).toEqual([0, 1]);
  });

  it('reports progress up to its total', async () => {
    const steps = [];
    await recordingSource(4, 10)
      .frame.agg(sum('n'))
      .collect({ onProgress: (progress) => steps.push(progress) });
    expect(steps).toEqual([1, 2, 3, 4, 5].map((done) => ({ done, total: 5 })));
  });

  it.each([
    ['an endless count', (options) => DataFrame.range(1e15).filter('id % 2 == 2').count(options)],
    [
      'a window',
      (options) =>
        DataFrame.range(8e6)
          .select(rank().over(Window.orderBy(col('id').mod(9973))))
          .collect(options),
    ],
  ])('lets a timer in during %s, and stops when told to', async (_, action) => {
    await expect(action({ signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  it('refuses what would not fit', async () => {
    const tooLarge = (message) => ({ code: 'TOO_LARGE', message: expect.stringMatching(message) });
    await expect(DataFrame.range(1e10).collect()).rejects.toMatchObject(tooLarge(/10,000,000,000 rows \(80 GB\)/));
    await expect(DataFrame.range(1e10).orderBy('id').collect()).rejects.toMatchObject(tooLarge(/10,000,000,000 rows/));
    await expect(DataFrame.range(1e10).filter('id % 2 == 0').collect({ maxBytes: 1e7 })).rejects.toMatchObject(
      tooLarge(/maxBytes is 0.01 GB/),
    );
    await expect(DataFrame.range(1e10).head(1e9)).rejects.toMatchObject(tooLarge(/objects/));
    const numbered = DataFrame.range(41e6).select(rowNumber().over(Window.orderBy(lit(1))));
    await expect(numbered.head()).rejects.toMatchObject(tooLarge(/40 million/));
    const pairs = DataFrame.range(1e6).crossJoin(DataFrame.range(1e6));
    await expect(pairs.collect()).rejects.toMatchObject(tooLarge(/A join/));
    expect(await pairs.count()).toBe(1e12);
  });
});
