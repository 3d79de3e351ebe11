import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import { Table } from '../../../src/index.js';
import { fromArrow, toArrow } from '../../../src/io/index.js';

const { ZSTD } = arrow.CompressionType;
const MARK = 0x41;

/** A Zstandard frame with a block for each run of equal bytes, and an empty last block. */
function encode(bytes) {
  const frame = [0x28, 0xb5, 0x2f, 0xfd, 0, 0x38];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    while (bytes[end] === bytes[start]) end++;
    const header = 8 * (end - start) + 2;
    frame.push(header & 255, (header >> 8) & 255, header >> 16, bytes[start]);
  }
  return Uint8Array.of(...frame, 1, 0, 0);
}

arrow.compressionRegistry.set(ZSTD, { encode });
const table = Table.from({
  id: Array.from({ length: 800 }, (_, row) => (row < 400 ? 'a'.repeat(99) : null)),
  x: new Float64Array(new Uint8Array(6400).fill(MARK).buffer),
});
const compressed = () =>
  arrow.RecordBatchStreamWriter.writeAll(toArrow(table), { compressionType: ZSTD }).toUint8Array(true);

test('reads compressed values, bitmaps and dictionaries, for several actions at once', async () => {
  const bytes = compressed();
  expect(bytes.length).toBeLessThan(2000);
  const frame = fromArrow(bytes);
  bytes.fill(0);
  for (const read of await Promise.all([frame.collect(), frame.collect()]))
    expect(read.toRows()).toEqual(table.toRows());
});

test('decompresses only the columns that are read, and never passes off a damaged one as zeros', async () => {
  const bytes = compressed();
  bytes[bytes.lastIndexOf(MARK) - 2]--;
  const frame = fromArrow(bytes);
  expect([...(await frame.select('id').collect()).column('id')]).toEqual([...table.column('id')]);
  for (let attempt = 0; attempt < 2; attempt++)
    await expect(frame.collect()).rejects.toMatchObject({ code: 'BAD_FILE' });
});
