import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { Column, col, DataFrame, Table } from '../../../src/index.js';
import { readParquet, toParquet } from '../../../src/io/index.js';
import { bytesSource } from '../../../src/io/input/source.js';
import { openParquet } from '../../../src/io/parquet/read.js';
import { chunkOf, contents, tables } from '../tables.js';

const tableOf = async (input) => (await readParquet(input)).collect();

describe('Parquet', () => {
  it('reads back the same, in row groups of any size', async () => {
    const property = fc.asyncProperty(tables, fc.integer({ min: 1, max: 50 }), async (table, rowGroupSize) => {
      expect(contents(await tableOf(await toParquet(table, { rowGroupSize })))).toEqual(contents(table));
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('keeps times in seconds, as milliseconds', async () => {
    const type = { kind: 'timestamp', unit: 's' };
    const table = Table.from({ t: new Column(type, [chunkOf(type, [0n, null, -5n])]) });
    expect((await tableOf(await toParquet(table))).toRows()).toEqual(table.toRows());
  });

  it('is read from Blobs, streams and lists of files', async () => {
    const bytes = await toParquet(Table.from({ x: [1, 2] }));
    const table = await tableOf([new Blob([bytes]), new Blob([bytes]).stream(), bytes.buffer]);
    expect([...table.column('x')]).toEqual([1, 2, 1, 2, 1, 2]);
  });

  it('gives results that outlast changes to the bytes, at every alignment', async () => {
    const columnData = [{ name: 'x', data: [1.5, 2.5], type: 'DOUBLE', nullable: false }];
    const file = new Uint8Array(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED' }));
    for (let shift = 0; shift < 8; shift++) {
      const bytes = Uint8Array.from([...Array(shift), ...file]).subarray(shift);
      const table = await tableOf(bytes);
      bytes.fill(0);
      expect([...table.column('x')]).toEqual([1.5, 2.5]);
    }
  });

  it('names a file that is cut short, or is something else', async () => {
    const bytes = await toParquet(Table.from({ x: [1, 2] }));
    for (const content of [bytes.subarray(0, -3), 'x\n1\n', '']) {
      await expect(readParquet(new File([content], 'a.parquet'))).rejects.toMatchObject({
        code: 'BAD_FILE',
        message: expect.stringContaining('a.parquet is not a Parquet file'),
      });
    }
  });

  it('names a column that it cannot read, and only when it is used', async () => {
    const columnData = [
      { name: 'x', data: [1], type: 'DOUBLE' },
      { name: 'photo', data: [Uint8Array.of(255, 216)], type: 'BYTE_ARRAY' },
    ];
    const table = await tableOf(parquetWriteBuffer({ columnData }));
    expect([...table.column('x')]).toEqual([1]);
    expect(() => table.toRows()).toThrow('Column photo holds bytes that are not UTF-8 text');
  });
});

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
