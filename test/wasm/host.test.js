import { expect, test } from 'vitest';
import { configure } from '../../src/index.js';

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);

test.each([
  [{ module: new WebAssembly.Module(EMPTY_MODULE) }, 'BAD_MODULE'],
  [{ module: EMPTY_MODULE }, 'BAD_OPTION'],
  [{ workerUrl: '' }, 'BAD_OPTION'],
  [{ workerUrl: 7 }, 'BAD_OPTION'],
  [{ workerURL: '/worker.js' }, 'BAD_OPTION'],
])('configure refuses %o', (options, code) => {
  expect(() => configure(options)).toThrow(expect.objectContaining({ code }));
});
