import { expect, test } from 'vitest';
import { Table } from '../../../src/index.js';
import { readCsv, readSeries, toJson } from '../../../src/io/index.js';
import { plain } from '../csv/reading.js';

const columnsOf = async (data, options) => plain(await (await readCsv(data, options)).collect());
const ROWS = ['{"t":"2024-03-11","x":1.5}', '{"x":null,"t":"2024-03-12"}'];

test.each([
  `[${ROWS}]`,
  `\ufeff[\n  ${ROWS.join(',\n')}\n]`,
  `${ROWS.join('\r\n')}\n\n`,
  `{"status":"ok","results":[${ROWS}]}`,
  '{"t":["2024-03-11","2024-03-12"],"x":["1.5",null]}',
  '[["t","x"],["2024-03-11",1.5],["2024-03-12",null]]',
])('reads %j', async (text) => {
  for (const data of [text, new TextEncoder().encode(text)]) {
    expect(await columnsOf(data)).toEqual({ t: ['2024-03-11', '2024-03-12'], x: [1.5, null] });
  }
});

test('gives back what toJson wrote, with every digit', async () => {
  const table = Table.from({
    id: ['007', '-A "1234567890123456789" ', "'=b"],
    time: [new Date('2024-03-11T09:30:00.250Z'), new Date(0), new Date(1)],
    note: ['', null, 'a\nb'],
    big: [9007199254740993n, null, -1n],
    x: [0.1 + 0.2, 1e-300, null],
  });
  expect((await (await readSeries(toJson(table))).frame.collect()).toRows()).toEqual(table.toRows());
});

test('takes keys that only some rows have, and keeps what is nested as text', async () => {
  expect(await columnsOf('[{"a":1},{"a":2,"__proto__":{"b":[1]}}]')).toEqual({
    a: [1, 2],
    ['__proto__']: [null, '{"b":[1]}'],
  });
});

test.each([
  ['{"a":1}\n{"a":2}\n{"a":\n', 'line 3: this is not valid JSON'],
  ['[{"a":1},', 'is not valid JSON'],
  ['[{"a":1},{"a":2},{"a":"oops"}]', 'row 3: "oops" in column a is not a number'],
  ['[{"a":1},5]', 'row 2: this is not an object'],
  ['{"a":{"b":1}}', 'has no list of rows'],
  [JSON.stringify(Array.from({ length: 1001 }, (_, i) => ({ [`k${i}`]: 1 }))), 'more than 1000 different keys'],
])('refuses bad JSON %#', (text, message) => expect(columnsOf(text)).rejects.toThrow(message));
