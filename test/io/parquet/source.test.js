import { describe, expect, it } from 'vitest';
import { col, DataFrame, Table } from '../../../src/index.js';
import { toParquet } from '../../../src/io/index.js';
import { bytesSource } from '../../../src/io/input/source.js';
import { openParquet } from '../../../src/io/parquet/read.js';
import { contents } from '../tables.js';

describe('row groups', () => {
  const rows = (make) => Array.from({ length: 40 }, (_, row) => make(row));
  const table = Table.from({
    x: rows((row) => (row < 10 ? null : row)),
    n: rows(BigInt),
    id: rows((row) => ['A', 'B', '\uffff', '😀'][Math.floor(row / 10)]),
    date: rows((row) => new Date(row * 1000)),
  });
  const open = async () => {
    const file = bytesSource(await toParquet(table, { rowGroupSize: 10 }));
    const reads = [];
    const source = await openParquet({ ...file, read: (...range) => (reads.push(range) ? file.read(...range) : null) });
    reads.length = 0;
    return { source, reads };
  };

  it('are partitions, of which only the columns asked for are read', async () => {
    const { source, reads } = await open();
    expect(source).toMatchObject({ partitions: 4, numRows: 40 });
    expect((await source.read(3, { columns: [], conditions: [] })).numRows).toBe(10);
    expect(reads).toEqual([]);
    expect((await source.read(3, { columns: ['n'], conditions: [] })).column('n').get(9)).toBe(39n);
    expect(reads).toHaveLength(1);
  });

  it('let tail read one column of the last group alone', async () => {
    const { source, reads } = await open();
    const last = await DataFrame.fromSource(source).select('n').tail(5);
    expect(last.map(({ n }) => n)).toEqual([35n, 36n, 37n, 38n, 39n]);
    expect(reads).toHaveLength(1);
  });

  it('let a filter read only where it can hold, with the same result as in memory', async () => {
    for (const filter of [col('x').ge(30), col('id').eq('B'), col('date').lt('1970-01-01T00:00:10')]) {
      const { source, reads } = await open();
      const read = await DataFrame.fromSource(source).filter(filter).collect();
      expect(contents(read)).toEqual(contents(await DataFrame.from(table).filter(filter).collect()));
      expect([read.numRows, reads.length]).toEqual([10, table.columns.size]);
    }
  });

  it.each([
    ['x', '<', 20, [1]],
    ['x', '<=', 20, [1, 2]],
    ['x', '!=', 5, [1, 2, 3]],
    ['n', '>', 29, [3]],
    ['n', '>=', 29n, [2, 3]],
    ['n', '==', 9.5, []],
    ['id', '!=', 'A', [1, 2, 3]],
    ['id', '>', '\uffff', [3]],
    ['id', 'in', ['B', 'C', '😀'], [1, 3]],
    ['date', '==', new Date(19_000), [1]],
    ['date', '>', 'a value of another type', [0, 1, 2, 3]],
  ])('are skipped when %s %s %s cannot hold in them', async (column, operator, value, expected) => {
    const { source, reads } = await open();
    const request = { columns: [column], conditions: [{ column, operator, value, values: value }] };
    const kept = [];
    for (let group = 0; group < 4; group++) if ((await source.read(group, request)).numRows > 0) kept.push(group);
    expect(kept).toEqual(expected);
    expect(reads).toHaveLength(expected.length);
  });
});
