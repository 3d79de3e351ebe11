import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { binary } from '../../src/generated/binary.js';
import { fromHex } from '../../src/wasm/hex.js';

it('gives back every byte, and so the binary that is shipped as a file', () => {
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  expect(fromHex(Buffer.from(bytes).toString('hex'))).toEqual(bytes);
  expect(readFileSync('src/generated/quantframe.wasm').equals(fromHex(binary))).toBe(true);
});
