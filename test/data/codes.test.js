import { expect, it } from 'vitest';
import { codesOf, jointCodes } from '../../src/data/codes.js';
import { finish } from '../../src/data/work.js';

/** For each row, the first with its key. */
function firstsOf(keys) {
  const firsts = new Map();
  return Array.from(keys, (key, row) => firsts.get(key) ?? firsts.set(key, row).get(key));
}

it.each([
  ['settles', (row) => (row * 7) % 3000, (_, a) => 2999 - a],
  ['mostly settles', (row) => (row * 7) % 3000, (row, a) => (row % 11 === 0 ? 0 : a)],
  ['says nothing of', (row) => (row * 7) % 20_000, (row) => row % 30_000],
])('codes pairs whose first key %s the second', (_, first, second) => {
  const a = new Int32Array(70_000).map((_, row) => first(row));
  const b = a.map((key, row) => second(row, key));
  const { codes, count } = finish(jointCodes([{ values: a }, { values: b }], a.length));
  expect(firstsOf(codes)).toEqual(firstsOf(Array.from(a, (key, row) => `${key} ${b[row]}`)));
  expect(codes.every((code) => code >= 0 && code < count)).toBe(true);
});

it.each([[[1, 2, 1.5]], [[1, 1.5, 2]], [[Number.NaN, 3, Number.NaN, -2, 9]], [[4, Number.NaN, -Infinity]]])(
  'codes %j wherever the odd value lies',
  (numbers) => {
    expect(firstsOf(finish(codesOf({ values: Float64Array.from(numbers) })).codes)).toEqual(firstsOf(numbers));
  },
);
