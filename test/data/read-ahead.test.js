import { expect, test } from 'vitest';
import { readAhead } from '../../src/data/read-ahead.js';

test.each([0, 2])('gives results in order, with %i more under way', async (ahead) => {
  let started = 0;
  const start = (index) => new Promise((resolve) => setTimeout(resolve, 5 - started++, index));
  const seen = [];
  for await (const index of readAhead(4, start, () => ahead)) seen.push([index, started]);
  expect(seen).toEqual([0, 1, 2, 3].map((index) => [index, Math.min(4, index + 1 + ahead)]));
});

test('keeps an error until its turn', async () => {
  const results = readAhead(
    3,
    (index) => (index === 1 ? Promise.reject(new Error('bad')) : index),
    () => 2,
  );
  expect((await results.next()).value).toBe(0);
  await expect(results.next()).rejects.toThrow('bad');
});
