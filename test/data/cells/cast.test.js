// Cells of every type: casts, text, times, and the 64-bit values that doubles would round.
import { describe, expect, it } from 'vitest';
import * as q from '../../../src/index.js';
import { valuesOf } from '../../api/frame/frames.js';

const { col, expr } = q;

describe('cast', () => {
  it.each([
    [[' 1.5 ', '', '-2e3', null], 'float', [1.5, null, -2000, null]],
    [['9007199254740993'], 'bigint', [9007199254740993n]],
    [[1.9, -1.9, null], 'integer', [1, -1, null]],
    [[0, 0.5, null], 'boolean', [false, true, null]],
    [['TRUE', 'no'], 'boolean', [true, false]],
    [[true, null], 'string', ['true', null]],
    [[0.1, 1e21], 'string', ['0.1', '1e+21']],
    [['2024-03-11T23:30:00-05:00'], 'date', [new Date('2024-03-11')]],
    [[new Date(-1)], 'date', [new Date('1969-12-31')]],
    [[1500], 'timestamp', [new Date(1500)]],
  ])('converts %o to %s', async (x, type, expected) => {
    expect(await valuesOf({ x }, col('x').cast(type))).toEqual(expected);
  });

  it.each([
    ['1,5', 'float'],
    ['0x10', 'float'],
    ['2024-02-30', 'date'],
    [2 ** 31, 'integer'],
    [Infinity, 'bigint'],
    [1e17, 'timestamp'],
    [new Date('2300-01-01'), 'timestamp[ns]'],
  ])('refuses %o as %s, unless asked to try', async (value, type) => {
    await expect(valuesOf({ x: [value] }, col('x').cast(type))).rejects.toThrow(/^x has .* cannot be converted/);
    expect(await valuesOf({ x: [value] }, col('x').tryCast(type))).toEqual([null]);
  });
});

it.each([
  [q.upper('s'), ['A.B', '😀 B', null]],
  [q.length('s'), [3, 3, null]],
  [q.substring('s', 1, 1), ['a', '😀', null]],
  [q.substring('s', -1), ['b', 'B', null]],
  [q.replace('s', '.', '$&'), ['a$&b', '😀 B', null]],
  [q.concat('s', q.lit('-'), q.length('s')), ['a.b-3', '😀 B-3', null]],
  [col('s').like('_ %'), [false, true, null]],
  [col('s').like('%\\%'), [false, false, null]],
  [col('s').contains('.').or(col('s').endsWith('x')), [true, false, null]],
  [expr("lower(s) == '😀 b'"), [false, true, null]],
])('computes %s', async (expression, expected) => {
  expect(await valuesOf({ s: ['a.b', '😀 B', null] }, expression)).toEqual(expected);
});
