import { readCsv } from '../../../src/io/csv/read.js';

/** The table that some CSV gives. */
export const tableOf = async (data, options) => (await readCsv({ data, name: 'prices.csv' }, options)).collect();

/** Its columns as plain arrays, with times as ISO text. */
export async function columnsOf(data, options) {
  return plain(await tableOf(data, options));
}

/** A table's columns as plain arrays, with times as ISO text. */
export function plain(table) {
  const cell = (value) => (value instanceof Date ? value.toISOString().replace('T00:00:00.000Z', '') : value);
  return Object.fromEntries(table.columnNames.map((name) => [name, table.column(name).toValues().map(cell)]));
}

/** One column of quoted cells, read beside a column of row numbers. */
export async function cellsOf(name, cells, options) {
  const text = `"n","${name}"\n${cells.map((cell, row) => `${row},"${cell}"`).join('\n')}`;
  return (await columnsOf(text, options))[name];
}
