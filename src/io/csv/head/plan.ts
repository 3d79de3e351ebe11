import { isTimeName, sameName } from '../../input/names.js';
import type { ByteSource } from '../../input/source.js';
import { neededColumns, type SeriesOptions } from '../../series/options.js';
import { LEAST_VALUES } from '../column-reader.js';
import type { Format } from '../kinds/format.js';
import { isMissingText } from '../kinds/missing.js';
import { textFormat } from '../kinds/text.js';
import type { RowShape } from '../scan/data-rows.js';
import type { Dialect } from '../scan/indexed-text.js';
import type { ColumnRequest } from '../scan/scan-task.js';
import { chooseFormat } from './choose-format.js';
import type { Head } from './head.js';
import { type CsvLayout, layoutOf } from './layout.js';

/** How to read the rows of a file. */
export interface CsvPlan {
  readonly layout: CsvLayout;
  readonly dialect: Dialect;
  readonly shape: RowShape;
  readonly columns: readonly ColumnRequest[];
  /** The format of a column with these first values. */
  readonly choose: (name: string, values: readonly string[]) => Format;
  /** See `ScanTask`. */
  readonly measure?: number;
  /** The byte and the line at which the rows begin. */
  readonly offset: number;
  readonly line: number;
}

function valuesOf(rows: readonly string[][], column: number, missing: readonly string[]): string[] {
  const values: string[] = [];
  for (const row of rows) {
    const cell = row[column];
    const first = cell.charCodeAt(0);
    if (missing.length > 0 && missing.includes(cell.trim())) continue;
    if ((first >= 48 && first <= 57) || !isMissingText(cell)) values.push(cell);
  }
  return values;
}

/** The plan for a file with this head. */
export function planOf(source: ByteSource, head: Head, options: SeriesOptions): CsvPlan {
  const layout = layoutOf(source, head, options);
  const { names, body } = layout;
  const width = names.length;
  const header = (layout.header ?? []).map((cell) => cell.trim());
  const isFilled = (cell: string): boolean => cell.trim() !== '';
  const isData = (row: readonly string[]): boolean =>
    row.length >= width &&
    (width === 1 || row.findIndex(isFilled) < row.findLastIndex(isFilled)) &&
    (width === 1 || row.some((cell, i) => cell.trim() !== header[i]));
  const below = head.cells.slice(body);
  const full = below.filter(isData);
  // A row with a lone cell may be a note, so it shows the kind of a column only where there is no other.
  const rows = full.length > 0 ? full : below.filter((row) => row.length >= width);

  const isNeeded = neededColumns(names, layout.tickers ? {} : options);
  const text = textFormat(head.quotesAll[layout.header ? body - 1 : body] ?? false);
  const choose: CsvPlan['choose'] = (name, values) => chooseFormat(name, values, options) ?? text;
  const counts: number[] = [];
  const columns = names.map((name, column): ColumnRequest => {
    const values = valuesOf(rows, column, options.missing ?? []);
    counts.push(values.length);
    if (values.length === 0 || (values.length < LEAST_VALUES && !head.isWhole))
      return { format: text, skimmed: false, isOpen: true };
    const format = choose(name, values);
    return { format, skimmed: format.kind === 'number' && !isNeeded(name) };
  });
  const ofKind = (...kinds: string[]): number[] =>
    [...names.keys()].filter((i) => kinds.includes(columns[i].format.kind));
  const [first, second = first] = [...names.keys()]
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, 2)
    .sort((a, b) => a - b);
  const hasKey = ofKind('time').length > 0 || options.time !== undefined || names.some(isTimeName);
  const isMeasure = (name: string): boolean =>
    !isTimeName(name) && !sameName(name, options.time ?? '') && !!options.uses?.some((used) => sameName(used, name));
  return {
    layout,
    dialect: head.dialect,
    shape: {
      width,
      longest: Math.max(width, header.length, rows[0]?.length ?? 0),
      header,
      probes: [first, second],
      typed: ofKind('number', 'bigint', 'time'),
      hasTimes: ofKind('time').length > 0,
    },
    // Without a column of times, any column of numbers may turn out to be a key.
    columns: hasKey ? columns : columns.map((column) => ({ ...column, skimmed: false })),
    choose,
    measure: ofKind('number').find((i) => isMeasure(names[i])),
    offset: head.offsets[body],
    line: head.lines[body],
  };
}
