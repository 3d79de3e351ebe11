import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { DataFrame } from '../../src/index.js';

const MAX_BYTES = 50e6;
/** What the collector has yet to free: V8 lets 64 MB of arrays go by between collections, beside its young objects. */
const GARBAGE_BYTES = 110e6;

/** Runs a case of held-rows.mjs in a process with a small heap, which is ended if it takes too long. */
async function run(name, maxBytes = MAX_BYTES) {
  const script = fileURLToPath(new URL('held-rows.mjs', import.meta.url));
  // V8 otherwise sets the heap's growth from the collector's speed, which depends on the machine's load.
  const flags = ['--max-old-space-size=200', '--max-semi-space-size=8', '--heap-growing-percent=30'];
  const args = [...flags, script, name, maxBytes];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { timeout: 60_000 })).stdout);
}

it.each([
  ...['collect', 'cache', 'groupBy', 'groupBy with hashed keys', 'distinct', 'median', 'sort', 'repartition', 'window'],
  ...['join', 'cross join', 'as-of join', 'pivot', 'unpivot', 'many new columns'],
  ...['collect text', 'group text', 'sort text', 'join text', 'make text'],
])('refuses endless rows within maxBytes: %s', async (name) => {
  const { code, message, grownBytes } = await run(name);
  expect([code, message]).toEqual(['TOO_LARGE', expect.stringContaining('maxBytes is 0.05 GB')]);
  expect(grownBytes).toBeLessThan(MAX_BYTES + GARBAGE_BYTES);
});

it.each([
  ['top text', 5],
  ['filtered text', 300],
  ['first text', 2],
  ['few groups', 1000],
])('streams far more than maxBytes to a small result: %s', async (name, rows) => {
  const { numRows, grownBytes } = await run(name);
  expect(numRows).toBe(rows);
  expect(grownBytes).toBeLessThan(MAX_BYTES + GARBAGE_BYTES);
});

it.each(['collect text', 'group text', 'make text'])('refuses text that would fill the heap: %s', async (name) => {
  expect(await run(name, 1e12)).toMatchObject({
    code: 'TOO_LARGE',
    message: expect.stringContaining('JavaScript heap'),
  });
});

it('counts what several steps hold at once, and not what they have let go', async () => {
  const options = { maxBytes: 2e6 };
  const side = DataFrame.range(10_000);
  const chain = (step) => Array.from({ length: 50 }).reduce(step, side);
  await expect(chain((frame) => frame.join(side, 'id')).collect(options)).rejects.toThrow(/other steps hold/);
  expect((await chain((frame) => frame.orderBy('id')).collect(options)).numRows).toBe(10_000);
});
