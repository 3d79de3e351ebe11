import { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { FileTable } from '../series/file-table.js';
import { toLongForm } from '../series/long-form.js';
import type { BodyReader } from './body.js';
import { distinctNames } from './head/layout.js';
import type { CsvPlan } from './head/plan.js';
import { type NamedColumn, settle } from './settle.js';

function tableOf(source: ByteSource, { layout }: CsvPlan, columns: NamedColumn[], rows: number): Table {
  const { tickers, names } = layout;
  if (tickers) {
    const cells = columns.map(([name, column], i) => ({ id: tickers[i], name, column }));
    return toLongForm('Ticker', columns[0], cells.slice(1));
  }
  const doubled = (name: string, { type }: Column): Column => {
    const problem = `${labelOf(source)} has two columns named ${name}. Rename them with ${option('columns', distinctNames(names))}.`;
    return Column.unreadable(type, rows, new QuantframeError('DUPLICATE_COLUMN', problem));
  };
  const byName = new Map<string, Column>();
  for (const [name, column] of columns) byName.set(name, byName.has(name) ? doubled(name, column) : column);
  return new Table(byName, rows);
}

/** Gives those of some rows, or of all, that are among the `blank`. */
export function blankAmong(blank: readonly number[]): FileTable['blankInOmitted'] {
  return async (among) => {
    const listed = new Set(blank);
    return among?.filter((row) => listed.has(row)) ?? Int32Array.from(blank);
  };
}

/** The table of a file whose rows have all been read. It is clean if every column can be used. */
export function fileTableOf(
  source: ByteSource,
  plan: CsvPlan,
  body: BodyReader,
): { file: FileTable; isClean: boolean } {
  const { readers, lineOf, numRows, blankRows } = body;
  const { columns, isClean } = settle({ source, lineOf, delimiter: plan.dialect.delimiter, rows: numRows }, readers);
  const file = {
    name: source.name,
    firstRowLine: source.firstRowLine,
    table: tableOf(source, plan, columns, numRows),
    lineOf: plan.layout.tickers ? undefined : lineOf,
    blankInOmitted: readers.some(({ skimmed }) => skimmed) ? blankAmong(blankRows) : undefined,
  };
  return { file, isClean };
}
