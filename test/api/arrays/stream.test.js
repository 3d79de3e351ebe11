import { describe, expect, it } from 'vitest';
import { atr, corr, ema, kurt, lag, max, median, rsi, sma, stochf } from '../../../src/api/arrays/index.js';

const wave = (rows, phase = 0) => Float64Array.from({ length: rows }, (_, i) => 50 + 9 * Math.sin(i * i + phase));
const withGaps = (values) => values.map((value, i) => (i % 41 === 40 ? Number.NaN : value));

describe('a stream', () => {
  const [x, y] = [withGaps(wave(300)), wave(300, 1)];
  const CASES = [
    ['sma', sma, [x], [7]],
    ['sma, skipping gaps', sma, [x], [7, { gaps: 'skip' }]],
    ['sma, with minPeriods', sma, [x], [7, { minPeriods: 3 }]],
    ['max', max, [x], [5]],
    ['kurt', kurt, [x], [9]],
    ['corr', corr, [x, y], [6]],
    ['median', median, [x], [6]],
    ['lag', lag, [x], [4]],
    ['ema', ema, [x], [7]],
    ['rsi', rsi, [x], [7]],
  ];

  it.each(CASES)('of %s forgets a row that is revised, to or from a gap', (_, call, columns, settings) => {
    const stream = call.stream(...settings);
    const results = x.map((_, row) => {
      stream.push(...columns.map(() => (row % 3 === 0 ? null : 1e9)));
      stream.revise(...columns.map(() => (row % 2 === 0 ? null : -1)));
      return stream.revise(...columns.map((column) => column[row]));
    });
    expect(results).toEqual(call(...columns, ...settings));
  });

  it('keeps its bits when a very long window moves from its log of rows to a state', () => {
    const [values, stream] = [wave(45_000), sma.stream(20_000)];
    expect(values.map((value) => stream.push(value))).toEqual(sma(values, 20_000));
  });

  it('gives the results of its short windows while a very long one is in its log', () => {
    const values = withGaps(wave(6000));
    const [high, low] = [values.map((value) => value + 1), values.map((value) => value - 2)];
    const stream = stochf.stream(3, 20_000);
    const rows = Array.from(values, (value, row) => {
      stream.push(1e9, -1e9, 0);
      return stream.revise(high[row], low[row], value);
    });
    const { fastk, fastd } = stochf(high, low, values, 3, 20_000);
    expect(fastk.some(Number.isFinite)).toBe(true);
    expect(rows).toEqual(Array.from(values, (_, row) => ({ fastk: fastk[row], fastd: fastd[row] })));
  });

  it('takes cells of every kind, and what Array.map adds to them', () => {
    const [stream, cells] = [lag.stream(0), [1, 2n, true, null, undefined]];
    expect(cells.map(stream.push, stream)).toEqual([1, 2, 1, Number.NaN, Number.NaN]);
    expect(() => atr.stream(2).revise(3, '1', 2)).toThrow('needs numbers for low');
  });

  it('is not disturbed by thousands of others, in several arenas', () => {
    const streams = Array.from({ length: 2000 }, (_, i) => sma.stream(i % 10 === 0 ? 5000 : 3));
    for (const row of [0, 1]) for (const [i, stream] of streams.entries()) stream.push(i + row);
    const expected = streams.map((_, i) => (i % 10 === 0 ? Number.NaN : i + 1));
    expect(streams.map((stream, i) => stream.push(i + 2))).toEqual(expected);
  });
});
