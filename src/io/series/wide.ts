import type { Column } from '../../data/column.js';
import { isNumeric } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { option, quoted } from '../input/messages.js';
import { findName, hasFieldWord, isFieldName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import type { FileTable } from './file-table.js';
import { toLongForm } from './long-form.js';

/** AAPL, BRK-B, 0700.HK, ^GSPC, EURUSD=X, IBM US Equity. */
const TICKER = /^[$^]?[A-Z\d&]{1,10}([-.=/_ ][A-Za-z\d]{1,6}){0,3}$/;

/** The columns that may be series: all but the times, and remarks in text. */
function seriesColumns({ table }: FileTable, time: string): [string, Column][] {
  return [...table.columns].filter(([name, { type }]) => name !== time && (isNumeric(type) || TICKER.test(name)));
}

/**
 * If a file without ids has a column for each ticker, the name to give their values. `wanted` are the columns that
 * will be used: a file that has one of them is meant as it is, like one with the columns GDP and CPI.
 */
export function guessWide(file: FileTable, time: string, wanted: readonly string[] = []): string | undefined {
  const others = seriesColumns(file, time);
  const names = others.map(([name]) => name);
  if (others.length < 2 || others.some(([, { type }]) => !isNumeric(type))) return undefined;
  // LOW and OPEN are tickers too, but only a few of many.
  if (4 * names.filter(hasFieldWord).length > names.length) return undefined;
  if (wanted.some((name) => findName(name, names))) return undefined;
  const field = wanted.find(isFieldName);
  if (names.every((name) => TICKER.test(name))) return wanted.length === 0 ? 'Close' : field;
  if (field === undefined) return undefined;
  const problem = `has no column ${field}, only ${quoted(names.join(', '))}.`;
  throw new QuantframeError(
    'UNKNOWN_COLUMN',
    `${labelOf(file)} ${problem} If those are tickers, set ${option('wide', field)}.`,
  );
}

/** A file with a column for each series, in long form: its ids in `id`, its values in `name`. */
export function fromWide(file: FileTable, time: string, name: string): FileTable {
  const columns = seriesColumns(file, time).map(([id, column]) => ({ id, name, column }));
  if (columns.length === 0) throw new QuantframeError('BAD_INPUT', `${labelOf(file)} has no column of numbers.`);
  return { name: file.name, table: toLongForm('id', [time, file.table.column(time)], columns) };
}
