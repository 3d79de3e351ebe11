import { expect, it } from 'vitest';
import { col, concat, length, lit, replace, substring } from '../../src/index.js';
import { valuesOf } from '../api/frame/frames.js';

const texts = ['b', null, '', 'a', 'bb', '\u{1F600}', '\uFFFD'];

it.each(['eq', 'ne', 'lt', 'le', 'gt', 'ge'])('compares with a constant by %s as with a column', async (method) => {
  for (const other of ['b', 'ab', '', '\uFFFD']) {
    const data = { text: texts, other: texts.map(() => other) };
    const compared = (a, b) => valuesOf(data, a[method](b));
    expect(await compared(col('text'), other)).toEqual(await compared(col('text'), col('other')));
    expect(await compared(lit(other), col('text'))).toEqual(await compared(col('other'), col('text')));
  }
});

it.each([
  ['a%', ['a', 'ab', 'aba', 'a.c', 'a%', 'a\n']],
  ['%a', ['a', 'aba', '\u{1F600}a']],
  ['a%a', ['aba']],
  ['%b%a', ['aba']],
  ['_a', ['\u{1F600}a']],
  ['a_', ['ab', 'a%', 'a\n']],
  ['a.%', ['a.c']],
  ['a\\%', ['a%']],
  ['', ['']],
])('matches LIKE %j', async (pattern, expected) => {
  const text = ['', 'a', 'ab', 'aba', 'a.c', 'a%', 'a\n', '\u{1F600}a'];
  const matches = await valuesOf({ text }, col('text').like(pattern));
  expect(text.filter((_, row) => matches[row])).toEqual(expected);
});

it('gives up on a pattern with many wildcards without trying every placing', async () => {
  expect(await valuesOf({ text: ['a'.repeat(5000)] }, col('text').like(`${'%a'.repeat(100)}%b`))).toEqual([false]);
});

it('counts code points, and takes a replacement as it is', async () => {
  const data = { text: ['a\u{1F600}b', 'abc', null] };
  expect(await valuesOf(data, length('text'))).toEqual([3, 3, null]);
  expect(await valuesOf(data, substring('text', 2, 1))).toEqual(['\u{1F600}', 'b', null]);
  expect(await valuesOf(data, replace('text', 'b', '$&$$'))).toEqual(['a\u{1F600}$&$$', 'a$&$$c', null]);
});

it('refuses text that grows without bound, and a pattern that is too long', async () => {
  const data = { text: ['a'.repeat(5000)] };
  const doubled = Array.from({ length: 40 }).reduce((text) => concat(text, text), col('text'));
  const tooLarge = { code: 'TOO_LARGE' };
  await expect(valuesOf(data, doubled)).rejects.toMatchObject(tooLarge);
  await expect(valuesOf(data, replace('text', 'a', 'a'.repeat(5000)))).rejects.toMatchObject(tooLarge);
  await expect(valuesOf(data, col('text').like('a'.repeat(10_001)))).rejects.toMatchObject(tooLarge);
  expect(await valuesOf(data, length(replace('text', 'b', 'a'.repeat(5000))))).toEqual([5000]);
});
