import { expect, it } from 'vitest';
import { bbands, rank, rsi, sma } from '../../../src/api/arrays/index.js';

const wave = (rows) => Float64Array.from({ length: rows }, (_, i) => 50 + 9 * Math.sin(i * i));

it('writes into out, beside other options', () => {
  const out = new Float64Array(3);
  expect(sma([1, null, 3], 2, { gaps: 'skip', out })).toBe(out);
  expect([...out]).toEqual([Number.NaN, Number.NaN, 2]);
  expect([...rank([5, 9, 7], { out })]).toEqual([3, 1, 2]);
});

it.each([-7, 0, 7])('gives the same results when out lies %i rows after its input', (offset) => {
  const rows = 60_000;
  for (const call of [sma, rsi]) {
    const all = wave(rows + 14);
    const [input, out] = [7, 7 + offset].map((first) => all.subarray(first, first + rows));
    const expected = call(input, 14);
    expect(call(input, 14, { out }).every((value, row) => Object.is(value, expected[row]))).toBe(true);
  }
});

it('refuses an out that does not fit, and one where it has no meaning', () => {
  const out = new Float64Array(2);
  for (const bad of [out, [0, 0, 0], null])
    expect(() => sma([1, 2, 3], 2, { out: bad })).toThrow(/Float64Array of length 3/);
  expect(() => sma.stream(2, { out })).toThrow(/out/);
  expect(() => bbands([1, 2], 2, { out })).toThrow(/out/);
});
