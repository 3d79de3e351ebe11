import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Table } from '../../../src/data/table.js';
import { toCsv } from '../../../src/io/write/csv.js';
import { toJson } from '../../../src/io/write/json.js';
import { tableOf } from '../csv/reading.js';

const table = Table.from({
  id: ['007', 'a,"b"\nc', null],
  day: [new Date('1969-12-31'), null, new Date('2024-03-11')],
  at: [new Date('2024-03-11'), new Date('2024-03-11T09:30:00.250Z'), null],
  x: [0.1 + 0.2, -1e-300, null],
  big: [9007199254740993n, null, -1n],
  flag: [true, null, false],
});

test('CSV is read back equal', async () => {
  expect((await tableOf(toCsv(table))).toRows()).toEqual(table.toRows());
});

test('a missing value keeps its row in a CSV of one column', async () => {
  const text = toCsv(Table.from({ x: [1, null, 3] }));
  expect(text).toBe('x\n1\n""\n3\n');
  for (const written of [text, 'x\n1\n\n3\n\n']) {
    expect((await tableOf(written)).column('x').toValues()).toEqual([1, null, 3]);
  }
});

test('text in CSV never becomes a formula, and numbers stay numbers', () => {
  const risky = Table.from({ '=h': ['=1+1', '+1', '-1', '@A1', ' =1', 'a;=1', 'BRK-B'], x: Array(7).fill(-1) });
  const cells = ["'=1+1", "'+1", "'-1", "'@A1", "' =1", '"a;=1"', 'BRK-B'];
  expect(toCsv(risky)).toBe(`'=h,x\n${cells.map((cell) => `${cell},-1\n`).join('')}`);
});

test('CSV shows from its first row that a column has fractions', () => {
  expect(toCsv(Table.from({ a: [1, 2.5], b: [1, 2], c: [Infinity, 1e21] }))).toBe('a,b,c\n1.0,1,inf\n2.5,2,1e+21\n');
});

test('JSON has ISO dates, nulls and every digit', () => {
  expect(toJson(table.slice(0, 1))).toBe(
    '[\n{"id":"007","day":"1969-12-31","at":"2024-03-11","x":0.30000000000000004,"big":9007199254740993,"flag":true}\n]',
  );
  expect(JSON.parse(toJson(table))[1]).toMatchObject({ id: 'a,"b"\nc', day: null, at: '2024-03-11T09:30:00.250Z' });
  expect(JSON.parse(toJson(Table.from({ x: [Infinity] })))).toEqual([{ x: null }]);
  expect(toJson(table.slice(0, 0))).toBe('[]');
});

test('a long table in many chunks is written whole', async () => {
  const long = Table.concat(
    table.schema,
    Array(4000)
      .fill([table, table.slice(0, 0)])
      .flat(),
  );
  expect(JSON.parse(toJson(long))).toHaveLength(12_000);
  expect((await tableOf(toCsv(long))).toRows()).toEqual(long.toRows());
});

test('any text comes back as it was written', async () => {
  const pieces = fc.array(fc.constantFrom(...`'-=+@" ,;|#\t\n\r\0é`, 'ABC', ': ', '\ufeff'), { maxLength: 5 });
  const cells = fc.array(fc.option(pieces.map((parts) => parts.join(''))), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(cells, async (texts) => {
    const written = Table.from({ name: ['a', ...texts], '-x': [0.5, ...texts.map((_, row) => row)] });
    expect((await tableOf(toCsv(written), { text: ['name'] })).toRows()).toEqual(written.toRows());
  });
  await fc.assert(property, { numRuns: 500, seed: 1 });
});

test('times keep an offset that they all have', async () => {
  const text = 'time,x\n2024-03-14T10:00:00.000+11:00,1\n2024-03-14T16:00:00.000+11:00,2\n';
  const session = await tableOf(text);
  expect(session.column('time').type).toEqual({ kind: 'timestamp', unit: 'ms', zone: '+11:00' });
  expect(toCsv(session)).toBe(text);
  expect((await tableOf(text.replace('+11', '+10'))).column('time').type).toEqual({ kind: 'timestamp', unit: 'ms' });
});
