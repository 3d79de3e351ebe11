import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import { col, Table } from '../../../src/index.js';
import { fromArrow, readSeries, toArrow } from '../../../src/io/index.js';

/** Arrow IPC with the notes that pandas would add. The interoperability tests have files from pandas itself. */
function fileOf(columns, index, dtypes = {}) {
  const table = toArrow(Table.from(columns));
  const described = Object.entries(dtypes).map(([name, dtype]) => ({ field_name: name, numpy_type: dtype }));
  table.schema.metadata.set('pandas', JSON.stringify({ index_columns: index, columns: described }));
  return arrow.tableToIPC(table);
}
const days = ['2024-01-02', '2024-01-03'].map((text) => new Date(text));

test('puts the index first, under the name that reset_index gives it', async () => {
  const frame = fromArrow(fileOf({ x: [1, 2], __index_level_0__: days }, ['__index_level_0__']));
  expect(JSON.stringify(await frame.filter(col('index').gt('2024-01-02')).collect())).toMatch(
    /^\[{"index":"2024-01-03.*","x":2}]$/,
  );
});

test('makes a column of a range that has a name and fits the rows', async () => {
  const rowsOf = async (range) =>
    (await fromArrow(fileOf({ x: [1, 2] }, [{ start: 2000, step: 5, ...range }])).collect()).toRows();
  expect(await rowsOf({ name: 'year', stop: 2010 })).toEqual([
    { year: 2000n, x: 1 },
    { year: 2005n, x: 2 },
  ]);
  for (const range of [
    { name: null, stop: 2010 },
    { name: 'year', stop: 2020 },
  ])
    expect(await rowsOf(range)).toEqual([{ x: 1 }, { x: 2 }]);
});

test('compares periods as dates', async () => {
  const frame = fromArrow(fileOf({ month: [648n, null, 649n] }, [], { month: 'period[M]' }));
  expect((await frame.filter(col('month').gt('2024-01-15')).collect()).toRows()).toEqual([
    { month: new Date('2024-02-01') },
  ]);
});

test('takes the keys of series from the index', async () => {
  const columns = { paid: days, sector: ['a', 'b'], x: [1, 2], when: [days[0], days[0]], firm: [7n, 8n] };
  expect(await readSeries(fileOf(columns, ['firm', 'when']))).toMatchObject({ id: 'firm', time: 'when' });
});

test('does not take left-over row numbers for a series', async () => {
  const { frame } = await readSeries(
    fileOf({ date: days, AAPL: [1, 2], MSFT: [3, 4], __index_level_0__: [3n, 9n] }, ['__index_level_0__']),
  );
  expect((await frame.collect()).column('id').toValues()).toEqual(['AAPL', 'AAPL', 'MSFT', 'MSFT']);
});

test.each([
  ['fields', (field, ticker) => `('${field}', '${ticker}')`],
  ['tickers', (field, ticker) => `('${ticker}', '${field}')`],
])('reads series from two levels of columns, with the %s on top', async (_, nameOf) => {
  const cells = {
    Close: [
      [1, 2],
      [null, 4],
    ],
    Volume: [
      [5, 6],
      [null, 8],
    ],
  };
  const columns = Object.entries(cells).flatMap(([field, [a, b]]) => [
    [nameOf(field, 'AAPL'), a],
    [nameOf(field, 'LOW'), b],
  ]);
  const file = fileOf({ ...Object.fromEntries(columns), Date: days }, ['Date']);
  for (const uses of [undefined, [], ['Close']]) {
    expect((await (await readSeries(file, { uses })).frame.collect()).toRows()).toEqual([
      { Ticker: 'AAPL', Date: days[0], Close: 1, Volume: 5 },
      { Ticker: 'AAPL', Date: days[1], Close: 2, Volume: 6 },
      { Ticker: 'LOW', Date: days[1], Close: 4, Volume: 8 },
    ]);
  }
});

test.each([[null], [[7, 'gone']]])('reads the columns in spite of an index of %j', async (index) => {
  expect((await fromArrow(fileOf({ x: [1] }, index)).collect()).toRows()).toEqual([{ x: 1 }]);
});
