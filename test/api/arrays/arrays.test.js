import { expect, it } from 'vitest';
import { atr, corr, greatest, ifElse, ntile, rank, rsi, sma, variance } from '../../../src/api/arrays/index.js';

const NONE = Number.NaN;

it('takes plain and typed arrays, with null for missing', () => {
  for (const x of [
    [1, 2, 3],
    Int32Array.of(1, 2, 3),
    Float32Array.of(1, 2, 3),
    Float64Array.of(0, 1, 2, 3).subarray(1),
  ]) {
    expect(sma(x, 2)).toEqual(Float64Array.of(NONE, 1.5, 2.5));
  }
  expect([...variance([1, null, undefined, 3], 2, { gaps: 'skip' })]).toEqual([NONE, NONE, NONE, 2]);
  expect(rsi([])).toEqual(new Float64Array(0));
});

it('takes one number for a whole column, and options by name', () => {
  expect([...greatest([1, 5], 2, [3, 3])]).toEqual([3, 5]);
  expect([...ifElse([true, false], 1, [7, 8])]).toEqual([1, 8]);
  expect([...rank([1, 2, 3, 4], { by: [0, 0, 1, 1], where: [1, 1, 1, 0] })]).toEqual([2, 1, 1, NONE]);
  expect([...rank([1, 2, 3], { by: ['Tech', 'Banks', 'Tech'] })]).toEqual([2, 1, 1]);
});

it('treats a long array as one cross-section', () => {
  const buckets = ntile(
    Float64Array.from({ length: 50_000 }, (_, i) => i),
    2,
  );
  expect([buckets[24_999], buckets[25_000]]).toEqual([2, 1]);
});

it('names what is wrong with its arguments', () => {
  expect(() => sma([1, '2'], 2)).toThrow('SMA needs numbers for x, but index 1 has the text "2"');
  expect(() => atr([1, 2], [1], [1, 2])).toThrow('low has 1 values, not 2');
  expect(() => sma([1], 0)).toThrow('n must be a whole number from 1');
  expect(() => sma(5, 2)).toThrow('SMA needs an array for x');
  expect(() => rank([1], { bye: [1] })).toThrow('Did you mean by?');
});

it('leaves a stream as it was when a row is refused', () => {
  const stream = sma.stream(2);
  stream.push(1);
  expect(() => stream.push('2')).toThrow('needs numbers');
  expect(stream.push(3)).toBe(2);
});

it('keeps apart groups whose keys differ in type, or only in the last bit of a long integer', () => {
  const long = 2n ** 60n;
  for (const by of [['a', 0, 'a'], BigInt64Array.of(long, long + 1n, long), [new Date(5), new Date(6), new Date(5)]]) {
    expect([...rank([1, 2, 3], { by })]).toEqual([2, 1, 1]);
  }
});

it('refuses a streamed row that lacks an input', () => {
  expect(() => atr.stream(2).push(3, 1)).toThrow('ATR needs a value for close');
});

it.each([1e-100, 1e100])('gives no correlation, rather than a wrong one, at a scale of %d', (scale) => {
  expect(corr([scale, 2 * scale, 4 * scale], [scale, 2 * scale, 3 * scale], 3)[2]).toBe(NONE);
});
