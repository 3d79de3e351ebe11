import { expect, test } from 'vitest';
import { withZstd } from '../../../src/io/decoding/zstd.js';

/** A frame of unstated length with a window of 1 kB. A block is its kind and length, with 1 added if it is the last. */
const frame = (...blocks) => Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0, ...blocks.flat());
const raw = (bytes, last = 0) => [8 * bytes.length + last, 0, 0, ...bytes];
const repeated = (byte, count, last = 0) => [8 * count + 2 + last, 0, 0, byte];

const decoded = (bytes, length) => withZstd((decompress) => [...decompress(bytes, length)]);

test('reads frames in turn, of a stated length or not', async () => {
  const one = frame(raw([1, 2]), repeated(7, 3, 1));
  for (const length of [10, undefined])
    expect(await decoded(Uint8Array.of(...one, ...one), length)).toEqual([1, 2, 7, 7, 7, 1, 2, 7, 7, 7]);
});

test.each([
  ['is too long', frame(raw([1, 2, 3], 1))],
  ['is too short', frame(raw([1], 1))],
  ['has no last block', frame(raw([1, 2]))],
  ['stops where more bytes are due', frame(raw([1, 2]), raw(Array(20).fill(0), 1).slice(0, 3))],
  ['is something else', Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8)],
])('refuses a frame that %s, and reads the next one right', async (_, bytes) => {
  await expect(decoded(bytes, 2)).rejects.toThrow(/zstd|Zstandard/);
  expect(await decoded(frame(raw([8, 9], 1)), 2)).toEqual([8, 9]);
});
