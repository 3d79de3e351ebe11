import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { readParquet } from '../../../src/io/index.js';
import { verifyValues } from '../../../src/io/parquet/verify.js';

/** The headers of a run of two billion repeats, and of a packed run whose length overflows. */
const RUNS = [
  [0xfe, 0xff, 0xff, 0xff, 0x0f],
  [0xff, 0xff, 0xff, 0xff, 0x0f],
];

test.each(RUNS)('refuses an endless run, %i first, wherever it is in a file', async (...run) => {
  const x = Array.from({ length: 200 }, (_, row) => (row % 9 ? 'ab'[row % 2] : null));
  const sound = new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'x', data: x }], codec: 'UNCOMPRESSED' }));
  const footer = sound.length - 8 - new DataView(sound.buffer, sound.byteOffset).getUint32(sound.length - 8, true);
  const errors = [];
  for (let at = 4; at < footer - run.length; at++) {
    const bytes = sound.slice();
    bytes.set(run, at);
    await (await readParquet(bytes)).collect().catch((error) => errors.push(error));
  }
  expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['BAD_FILE']));
  // Once in the levels, and once in the values.
  expect(errors.filter(({ message }) => message.includes('longer than its page')).length).toBeGreaterThan(1);
});

test('refuses a negative count of miniblocks, which would send the decoder backwards', () => {
  const page = Uint8Array.of(0x80, 1, ...RUNS[1], 9, 0, 0);
  expect(() => verifyValues(page, 'DELTA_BINARY_PACKED', 'INT32', 9)).toThrow('impossible block size');
});
