import { expect, it } from 'vitest';
import { exp, log, pow, round } from '../../src/api/arrays/index.js';

const NONE = Number.NaN;

it('takes logarithms of positive numbers only', () => {
  const x = [1, Math.E, 2, 5e-324, Infinity, 0, -1, NONE];
  expect([...log(x)]).toEqual([0, 1, Math.LN2, -1074 * Math.LN2, Infinity, NONE, NONE, NONE]);
});

it('lets EXP underflow gradually and overflow to infinity', () => {
  const x = [0, 1, -745, -746, 710, -Infinity, Infinity, NONE];
  expect([...exp(x)]).toEqual([1, Math.E, 5e-324, 0, Infinity, 0, Infinity, NONE]);
});

it('gives every power exactly that a double can hold', () => {
  const bases = Array.from({ length: 401 }, (_, i) => i - 200);
  for (let n = 0; n <= 60; n++) {
    const exact = bases.filter((x) => BigInt(Number(BigInt(x) ** BigInt(n))) === BigInt(x) ** BigInt(n));
    expect([...pow(exact, n)]).toEqual(exact.map((x) => Number(BigInt(x) ** BigInt(n))));
  }
  expect([...pow([2, 2, 4, 81, 1.5, 10], [1023, -1074, 1.5, 0.25, 3, -2])]).toEqual([
    2 ** 1023,
    5e-324,
    8,
    3,
    3.375,
    0.01,
  ]);
});

it('has no power that is a division by zero, a root of a negative number, or of a missing value', () => {
  expect([...pow([0, -8, -4, NONE, 1], [-1, 1 / 3, 0.5, 0, NONE])]).toEqual(Array(5).fill(NONE));
  expect([...pow([0, 0, Infinity, 0.5, -2], [0, 3, -1, Infinity, -3])]).toEqual([1, 0, 0, 0, -0.125]);
});

it('rounds halves away from zero, as they are written in decimals', () => {
  expect([...round([0.5, 1.5, 2.5, -2.5, 0.49999999999999994, -0.2])]).toEqual([1, 2, 3, -3, 0, 0]);
  expect([...round([1.005, 2.675, -1.005, 1.0049999999], 2)]).toEqual([1.01, 2.68, -1.01, 1]);
  expect([...round([1250, 1249.9, -50], -2)]).toEqual([1300, 1200, -100]);
  expect([...round([1e300, 0.1 + 0.2, -Infinity, NONE], 20)]).toEqual([1e300, 0.1 + 0.2, -Infinity, NONE]);
});
