import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { Column, Table } from '../../../src/index.js';
import { readParquet, toParquet } from '../../../src/io/index.js';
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
      const frame = await readParquet(bytes);
      bytes.fill(0);
      expect([...(await frame.collect()).column('x')]).toEqual([1.5, 2.5]);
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
