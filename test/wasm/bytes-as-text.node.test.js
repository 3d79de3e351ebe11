import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { binary } from '../../src/generated/binary.js';
import { tableBinary } from '../../src/generated/table-binary.js';
import { windowBinary } from '../../src/generated/window-binary.js';
import { bytesOf } from '../../src/wasm/bytes-as-text.js';

test('the inlined binaries are the compiled files, byte for byte', () => {
  expect(readFileSync('src/generated/kernels.wasm').equals(bytesOf(binary))).toBe(true);
  expect(readFileSync('src/generated/tables.wasm').equals(bytesOf(tableBinary))).toBe(true);
  expect(readFileSync('src/generated/windows.wasm').equals(bytesOf(windowBinary))).toBe(true);
});
