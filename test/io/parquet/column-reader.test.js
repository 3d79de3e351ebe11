import fc from 'fast-check';
import { parquetReadObjects } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { readParquet } from '../../../src/io/index.js';

const int64 = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 9n));
const text = fc.oneof(fc.constantFrom('AAPL', 'AAPL US', ''), fc.string({ unit: 'grapheme' }));
const LAYOUTS = [
  ['INT32', fc.integer(), ['PLAIN', 'RLE_DICTIONARY', 'DELTA_BINARY_PACKED', 'BYTE_STREAM_SPLIT']],
  ['INT64', int64, ['PLAIN', 'DELTA_BINARY_PACKED', 'BYTE_STREAM_SPLIT']],
  ['FLOAT', fc.float({ noNaN: true }), ['PLAIN', 'BYTE_STREAM_SPLIT']],
  ['DOUBLE', fc.integer({ min: 1, max: 20 }), ['PLAIN', 'RLE_DICTIONARY', 'BYTE_STREAM_SPLIT']],
  ['BOOLEAN', fc.boolean(), ['PLAIN', 'RLE']],
  ['STRING', text, ['PLAIN', 'RLE_DICTIONARY', 'DELTA_BYTE_ARRAY', 'DELTA_LENGTH_BYTE_ARRAY']],
  ['UUID', fc.uuid(), ['PLAIN']],
].flatMap(([type, cell, encodings]) => encodings.map((encoding) => [type, encoding, fc.option(cell)]));

const fileOf = (type, encoding, data) =>
  new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'x', type, encoding, data }], codec: 'UNCOMPRESSED' }));
const cellsOf = async (bytes) => (await (await readParquet(bytes)).collect()).column('x').toValues();
const footerOf = (bytes) => bytes.length - 8 - new DataView(bytes.buffer).getUint32(bytes.length - 8, true);

test.each(LAYOUTS)('reads %s in %s as another writer stores it', async (type, encoding, cell) => {
  const property = fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 400, size: 'max' }), async (data) => {
    expect(await cellsOf(fileOf(type, encoding, data))).toEqual(data);
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

test.each(LAYOUTS)('survives a huge count anywhere in a page of %s in %s', async (type, encoding, cell) => {
  const sound = fileOf(type, encoding, fc.sample(cell, { seed: 1, numRuns: 9 }));
  const codes = new Set();
  for (let at = 4; at < Math.min(footerOf(sound), 90); at++) {
    const bytes = sound.slice();
    bytes.set([0xfe | (at & 1), 0xff, 0xff, 0xff, 0x0f], at);
    await cellsOf(bytes).catch(({ code }) => codes.add(code));
  }
  codes.delete('UNSUPPORTED_TYPE');
  expect([...codes]).toEqual(['BAD_FILE']);
});

test.each(['FLOAT', 'DOUBLE'])('reads %s in ALP as hyparquet does', async (type) => {
  const size = type === 'FLOAT' ? 4 : 8;
  const data = Array(16).fill(0);
  const columnData = [{ name: 'x', type, encoding: 'PLAIN', nullable: false, data }];
  const bytes = new Uint8Array(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED' }));
  // One vector of 16 values: times 10 and over 1000, from -2 up in five bits each, and an exception in row 3.
  const page = [0, 0, 4, 16, 0, 0, 0, 4, 0, 0, 0, 3, 1, 1, 0, 254, ...Array(size - 1).fill(255), 5];
  const start = footerOf(bytes) - 16 * size;
  bytes.set([...page, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 3, 0, ...Array(size).fill(0x41)], start);
  // The header's fields up to the encoding: 16 values, no nulls, 16 rows.
  bytes[bytes.findIndex((_, at) => bytes.subarray(at, at + 7).join() === '21,32,21,0,21,32,21') + 7] = 2 * 10;
  const expected = (await parquetReadObjects({ file: bytes.buffer })).map(({ x }) => x);
  expect(expected[0]).toBeCloseTo(-0.01);
  expect(await cellsOf(bytes)).toEqual(expected);
});
