import { expect, it } from 'vitest';
import { col, DataFrame, Engine, length, regexpReplace } from '../../src/index.js';
import { valuesOf } from '../api/frame/frames.js';

it('does not backtrack', async () => {
  expect(await valuesOf({ s: [`${'a'.repeat(50_000)}!`] }, col('s').rlike('^(a+)+$'))).toEqual([false]);
});

it.each([
  ['a'.repeat(1001), 'a', /at most 1,000 characters/],
  ['a{1000}b{1000}c{1000}', 'a', /over 2,000 parts/],
  ['[ab]{900}', 'a'.repeat(20_000), /texts of at most 18,/],
  ['(a)\\1', 'a', /no back-references/],
  ['(', 'a', /missing closing/],
])('refuses case %#', async (pattern, text, message) => {
  await expect(valuesOf({ s: [text] }, col('s').rlike(pattern))).rejects.toThrow(message);
});

// Each search for this reads the rest of the text, and then matches one character.
const QUADRATIC = '[ab]*[cd]|[ab]';

it('lets a DataFrame be cancelled within one slow cell', async () => {
  const slow = DataFrame.from({ s: ['a'.repeat(200_000)] }).select(length(regexpReplace('s', QUADRATIC, '')));
  await expect(slow.collect({ signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: 'TimeoutError' });
});

it('gives up where an engine cannot pause', async () => {
  const engine = new Engine();
  await engine.frames.bind('f', DataFrame.from({ id: ['a'], t: [1] }), { id: 'id', time: 't' });
  const slow = `regexpReplace(lpad(id, 200000, 'a'), '${QUADRATIC}', '')`;
  await expect(engine.latest(slow)).rejects.toThrow(/at most a second/);
  expect((await engine.latest(`regexpReplace(id, '${QUADRATIC}', 'z')`)).column('value').get(0)).toBe('z');
});
