import { isNumeric } from '../../column/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { findName, isFieldName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import type { FileTable } from './file-table.js';
import { toLongForm } from './long-form.js';

/** AAPL, BRK-B, 0700.HK, ^GSPC, EURUSD=X, IBM US Equity. */
const TICKER = /^[$^]?[A-Z\d]{1,6}([-.=/ ][A-Za-z\d]{1,6}){0,3}$/;

/**
 * If a file without ids has a column for each ticker, the name to give their values. `wanted` are the columns that
 * will be used: a file that has one of them is meant as it is, like one with the columns GDP and CPI.
 */
export function guessWide({ table }: FileTable, time: string, wanted: readonly string[] = []): string | undefined {
  const others = table.schema.filter(({ name }) => name !== time);
  const names = others.map(({ name }) => name);
  const tickers = others.every(({ name, type }) => isNumeric(type) && TICKER.test(name) && !isFieldName(name));
  if (others.length < 2 || !tickers || wanted.some((name) => findName(name, names))) return undefined;
  return wanted.length === 0 ? 'Close' : wanted.find(isFieldName);
}

/** A file with a column for each series, in long form: its ids in `id`, its values in `name`. */
export function fromWide(file: FileTable, time: string, name: string): FileTable {
  const others = [...file.table.columns].filter(([id]) => id !== time);
  if (others.length === 0) throw new QuantframeError('BAD_INPUT', `${labelOf(file)} has no column besides its times.`);
  const columns = others.map(([id, column]) => ({ id, name, column }));
  return { name: file.name, table: toLongForm('id', [time, file.table.column(time)], columns) };
}
