import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf, columnsOf, tableOf } from './reading.js';

test.each([
  [
    ['1,234.5', '12', '1,234,567', '1,23,456.5'],
    [1234.5, 12, 1234567, 123456.5],
  ],
  [
    ['1.234,5', '1.234', '0,5'],
    [1234.5, 1234, 0.5],
  ],
  [
    ['1\u00a0234,5', '1\u202f000', '2 000 000'],
    [1234.5, 1000, 2e6],
  ],
  [
    ["1'234.5", '1’000'],
    [1234.5, 1000],
  ],
  [
    ['$5', '-$5.5', '$-6', 'HK$ 7', '8 €', 'USD 9', '($1,234.50)'],
    [5, -5.5, -6, 7, 8, 9, -1234.5],
  ],
  [
    ['1.1K', '1.4589M', '2B', '3bn', '1.5T'],
    [1100, 1458900, 2e9, 3e9, 1.5e12],
  ],
  [
    ['2.89%', '-17.62 %', '+1%'],
    [0.0289, -0.1762, 0.01],
  ],
  [
    ['−1.5', '2.5-', '.5', '5.', '1E-3', '１２', 'inf', '-Infinity'],
    [-1.5, -2.5, 0.5, 5, 0.001, 12, Infinity, -Infinity],
  ],
  [
    ['1', '', 'NA', 'n/a', 'null', 'NaN', '-', '.', '#N/A N/A', '#DIV/0!'],
    [1, ...Array(9).fill(null)],
  ],
  [
    ['0,123', '1,234'],
    [0.123, 1.234],
  ],
  [
    ['9007199254740993', '', '-1'],
    [9007199254740993n, null, -1n],
  ],
  [
    ['True', 'FALSE', ''],
    [true, false, null],
  ],
])('reads %j', async (cells, values) => {
  expect(await cellsOf('x', cells)).toEqual(values);
});

test('gives the nearest double to any decimal', async () => {
  const fixed = fc.tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(20)).map(([x, n]) => x.toFixed(n));
  const texts = fc.sample(fc.oneof(fixed, fc.double({ noNaN: true }).map(String)), { numRuns: 5000, seed: 1 });
  expect(await cellsOf('x', texts)).toEqual(texts.map(Number));
  expect(
    await cellsOf(
      'x',
      texts.map((text) => text.replace('.', ',')),
    ),
  ).toEqual(texts.map(Number));
});

test('takes the decimal mark from the whole column, however late it shows', async () => {
  const early = Array(9000).fill('1,234');
  expect((await cellsOf('x', [...early, '1,5']))[0]).toBe(1.234);
  expect((await cellsOf('x', [...early, '1,234.5']))[0]).toBe(1234);
  expect((await cellsOf('x', [...Array(9000).fill('7'), '1,5'])).slice(-2)).toEqual([7, 1.5]);
});

test('takes it from the other columns where a column leaves it open', async () => {
  expect((await columnsOf('a;b\n1,5;980.000\n')).b).toEqual([980000]);
  expect((await columnsOf('a;b\n1.5;980.000\n')).b).toEqual([980]);
  expect((await columnsOf('a,b\n1,1.234\n')).b).toEqual([1.234]);
});

test('asks where nothing settles it', async () => {
  await expect(cellsOf('x', ['12', '1,234'])).rejects.toThrow(/line 3: "1,234".*\{ decimal: '\.' \}/);
  await expect(columnsOf('a;b\n1;1.234\n')).rejects.toMatchObject({ code: 'AMBIGUOUS_CSV' });
  expect(await cellsOf('x', ['1,234'], { decimal: '.' })).toEqual([1234]);
  expect(await cellsOf('x', ['1,234'], { decimal: ',' })).toEqual([1.234]);
});

test('does not let one slip change the mark of a column', async () => {
  await expect(columnsOf('a,b\n1.5,"1,234"\n2.5,"12,34"\n')).rejects.toThrow(/line 3: "12,34".*decimal point/);
});

test.each(['11O8.25', '1.2.3', '12,34.5', '0x10', '1e', '10²', '--5', '(-5)', '$', 'about 5', '1 2'])(
  'names the line of the stray %s, once its column is used',
  async (stray) => {
    const table = await tableOf(`Open,Close\n1,1.5\n\n2,"${stray}"\n3,2.5\n`);
    expect(table.column('Open').toValues()).toEqual([1, 2, 3]);
    expect(() => table.column('Close').toArray()).toThrow(
      `prices.csv, line 4: "${stray}" in column Close is not a number`,
    );
  },
);

test('takes options for what it cannot know', async () => {
  expect(await cellsOf('x', ['1', 'halted', '-999'], { missing: ['halted', '-999'] })).toEqual([1, null, null]);
  expect(await cellsOf('x', ['1', '2', '130A'], { text: ['X'] })).toEqual(['1', '2', '130A']);
  expect(await cellsOf('x', ['007'], { numbers: ['x'] })).toEqual([7]);
  await expect(cellsOf('x', ['1'], { decimals: ',' })).rejects.toThrow('Did you mean decimal?');
  await expect(cellsOf('x', ['1'], { dates: 'day' })).rejects.toMatchObject({ code: 'BAD_OPTION' });
});

test('keeps ids and codes as text', async () => {
  for (const ids of [['007', 'NA', 'TRUE', '__proto__', 'constructor'], ['7203', '1E5'], ['NA'], ['TRUE']]) {
    expect(await cellsOf('Ticker', ids)).toEqual(ids);
  }
  expect(await cellsOf('zip', ['10001', '02134'])).toEqual(['10001', '02134']);
  expect(await cellsOf('Country', ['ZA', 'NA', ''])).toEqual(['ZA', 'NA', null]);
  expect(await cellsOf('Firm', ['1.10', '1.1'], { id: 'firm' })).toEqual(['1.10', '1.1']);
  expect(await cellsOf('id', ['=""0700""', ' e\u0301 ', '\u00e9'])).toEqual(['0700', '\u00e9', '\u00e9']);
  const table = await tableOf('__proto__,constructor,007,NA,TRUE\n1,2,3,4,5\n');
  expect(table.columnNames).toEqual(['__proto__', 'constructor', '007', 'NA', 'TRUE']);
});
