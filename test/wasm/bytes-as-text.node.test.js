import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { binary } from '../../src/generated/binary.js';
import { bytesOf } from '../../src/wasm/bytes-as-text.js';

test('the inlined binary is the shipped file, byte for byte', () => {
  expect(readFileSync('src/generated/quantframe.wasm').equals(bytesOf(binary))).toBe(true);
});
