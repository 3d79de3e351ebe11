import { QuantframeError } from '../../../errors/error.js';
import { suggest } from '../../../errors/suggest.js';
import { lineError, option, quoted } from '../../input/messages.js';
import { findName } from '../../input/names.js';
import { type ByteSource, labelOf } from '../../input/source.js';
import { faultError } from '../faults.js';
import { withoutGuard } from '../formula-guard.js';
import type { CsvOptions } from '../options.js';
import type { Head } from './head.js';
import { findHeader, type Header } from './header.js';
import { areSideBySide, suggestNames } from './unnamed.js';

const MOST_COLUMNS = 100_000;

/** The columns of a file, and where its data begins. */
export interface CsvLayout {
  readonly names: readonly string[];
  /** The ticker of each column, in a file with several tickers side by side. */
  readonly tickers?: readonly string[];
  /** The row of names as it is written, if there is one. */
  readonly header?: readonly string[];
  /** The index of the first row of data. */
  readonly body: number;
}

/** MetaTrader and Stooq write `<CLOSE>`. */
function tidy(name: string): string {
  return withoutGuard(name.trim())
    .replace(/^<(.+)>$/, '$1')
    .normalize();
}

/** The names, with its position added to each one that repeats an earlier one. */
export function distinctNames(names: readonly string[]): string[] {
  const firsts = new Map(Array.from(names, (name, i) => [name, i] as const).reverse());
  return names.map((name, i) => (firsts.get(name) === i ? name : `${name}_${i + 1}`));
}

/** The layout of a file, from its first rows and the options. */
export function layoutOf(source: ByteSource, { cells, lines, isWhole }: Head, options: CsvOptions): CsvLayout {
  const first = cells.findIndex((row) => row.join('').trim() !== '');
  if (first < 0) {
    const problem = isWhole ? 'is empty' : `has nothing in its first ${cells.length} rows`;
    throw new QuantframeError('BAD_CSV', `${labelOf(source)} ${problem}.`);
  }
  const rows = cells.slice(first);
  if (rows.some(({ length }) => length > MOST_COLUMNS)) {
    throw new QuantframeError('BAD_CSV', `${labelOf(source)} has more than ${MOST_COLUMNS} columns.`);
  }
  const header: Header =
    options.skip !== undefined && !options.columns ? { names: rows[0], body: 1 } : findHeader(rows, options.columns);
  const body = first + header.body;
  const sample = cells.slice(body, body + 100);
  const isUsed = (i: number): boolean => sample.some((row) => row[i]?.trim());
  const written = header.names ?? cells[body].map((_, i) => (isUsed(i) ? `column${i + 1}` : ''));
  if (header.earlier !== undefined) {
    throw faultError(source, { kind: 'second table', linesBefore: 0 }, lines[first + header.earlier], options);
  }
  const named = header.names?.filter((name) => name.trim() !== '') ?? [];
  if (
    !options.columns &&
    sample.length > 0 &&
    new Set(named).size < Math.max(named.length, 1) &&
    !header.tickers &&
    areSideBySide(sample)
  ) {
    const problem = 'has several tables side by side, each with its own dates.';
    throw new QuantframeError(
      'BAD_CSV',
      `${labelOf(source)} ${problem} Put them under each other with a column for the id, or in a file each.`,
    );
  }
  if (!header.names && !options.columns) {
    const naming = `Name the columns in order, such as ${option('columns', suggestNames(sample))}`;
    const problem = `there is no header above the data, which begins ${quoted(cells[body].join(' '))}.`;
    const otherwise = source.firstRowLine
      ? ''
      : `, or set ${option('skip', lines[body] - 1)} if this line is the header`;
    throw lineError('NO_HEADER', source, lines[body], `${problem} ${naming}${otherwise}.`);
  }
  const { columns = [] } = options;
  if (columns.length > written.length) {
    const problem = `has ${written.length} columns, but ${columns.length} names were given for them.`;
    throw new QuantframeError('BAD_OPTION', `${labelOf(source)} ${problem}`);
  }
  const given = written.map((name, i) => tidy(columns[i] ?? name));
  // A delimiter at the end of each line does not make a column.
  const names = given.slice(0, given.findLastIndex(Boolean) + 1).map((name, i) => name || `column${i + 1}`);
  if (names.length === 0) throw new QuantframeError('BAD_CSV', `${labelOf(source)} has no names in its header.`);
  const stray = [...(options.text ?? []), ...(options.numbers ?? [])].find((name) => !findName(name, names));
  if (stray !== undefined) {
    throw new QuantframeError('UNKNOWN_COLUMN', `${labelOf(source)} has no column ${stray}. ${suggest(stray, names)}`);
  }
  const tickers = header.tickers?.slice(0, names.length).map(tidy);
  return { names, header: header.names, body, tickers: new Set(tickers?.slice(1)).size > 1 ? tickers : undefined };
}
