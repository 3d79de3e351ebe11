import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { binary } from '../../src/generated/binary.js';
import { orderingBinary } from '../../src/generated/ordering-binary.js';
import { tableBinary } from '../../src/generated/table-binary.js';
import { bytesOf } from '../../src/wasm/bytes-as-text.js';

test('the inlined binaries are the compiled files, byte for byte', () => {
  expect(readFileSync('src/generated/kernels.wasm').equals(bytesOf(binary))).toBe(true);
  expect(readFileSync('src/generated/tables.wasm').equals(bytesOf(tableBinary))).toBe(true);
  expect(readFileSync('src/generated/ordering.wasm').equals(bytesOf(orderingBinary))).toBe(true);
});
