import { isFieldName } from '../input/names.js';
import type { FileTable } from './file-table.js';
import { toLongForm } from './long-form.js';

/** pandas names a column of two levels by printing its tuple. */
const TUPLE = /^\('([^'\\]*)', '([^'\\]*)'\)$/;

/** Whether a column's name is that of two levels. */
export function hasLevels(name: string): boolean {
  return TUPLE.test(name);
}

/** A pandas frame with a level of price fields and one of tickers, as yfinance gives, in long form. Others stay as they are. */
export function fromColumnLevels(file: FileTable): FileTable {
  const { name, table, index = [] } = file;
  if (index.length !== 1) return file;
  const [time] = index;
  const others = [...table.columns].filter(([written]) => written !== time);
  const levels = others.map(([written]) => TUPLE.exec(written)?.slice(1) ?? []);
  if (levels.some(({ length }) => length === 0)) return file;
  // LOW and OPEN are tickers too, so the fields are the level that has more such names.
  const [upper, lower] = [0, 1].map((level) => levels.filter((pair) => isFieldName(pair[level])).length);
  if (upper === lower) return file;
  const fields = upper > lower ? 0 : 1;
  const columns = others.map(([, column], i) => ({ id: levels[i][1 - fields], name: levels[i][fields], column }));
  return { name, table: toLongForm('Ticker', [time, table.column(time)], columns), index };
}
