import { expect, it } from 'vitest';
import { DictionaryBuilder } from '../../src/data/dictionary.js';

it.each([
  ['more strings than it keeps in a Map', 100_000, (i) => `k${i}`],
  ['long strings of one length, which a Map cannot tell apart', 300, (i) => String(i).padStart(17_000)],
])('codes %s', (_, count, textOf) => {
  const builder = new DictionaryBuilder();
  let wrong = 0;
  for (let i = 0; i < 2 * count; i++) if (builder.codeOf(textOf(i % count)) !== i % count) wrong++;
  expect(wrong).toBe(0);
  expect(builder.strings).toHaveLength(count);
});

it('refuses more strings than a column can have', () => {
  const builder = new DictionaryBuilder();
  builder.strings.length = 2 ** 24;
  expect(() => builder.codeOf('one more')).toThrow(/at most 16,777,216 distinct strings/);
});
