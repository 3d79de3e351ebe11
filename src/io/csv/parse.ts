import { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { FileTable } from '../series/file-table.js';
import { toLongForm } from '../series/long-form.js';
import { neededColumns, type SeriesOptions } from '../series/options.js';
import { Body } from './body.js';
import { chooseFormat } from './choose-format.js';
import { ColumnReader } from './column-reader.js';
import { decode, encodingError } from './decode.js';
import { afterLines, findDelimiter, findNewline } from './dialect.js';
import { type Layout, layoutOf } from './layout.js';
import { MOST_CHARACTERS, RowSplitter } from './rows.js';
import { type NamedColumn, settle } from './settle.js';
import type { TimeMemory } from './time-format.js';

/** The head of a file, from which its layout is found, is this many lines, or fewer if they are very long. */
const HEAD_LINES = 100;

async function readHead(pieces: AsyncIterator<string>, skip: number): Promise<{ head: string; last: boolean }> {
  let head = '';
  for (let lines = 0; lines <= skip + HEAD_LINES && head.length <= MOST_CHARACTERS; ) {
    const next = await pieces.next();
    if (next.done) return { head, last: true };
    head += next.value;
    lines += next.value.split(findNewline(next.value), skip + HEAD_LINES + 2).length - 1;
  }
  return { head, last: false };
}

function tableOf(source: ByteSource, { tickers }: Layout, columns: NamedColumn[], rows: number): Table {
  if (tickers) {
    const cells = columns.map(([name, column], i) => ({ id: tickers[i], name, column }));
    return toLongForm('Ticker', columns[0], cells.slice(1));
  }
  const doubled = (name: string, { type }: Column): Column => {
    const problem = `${labelOf(source)} has two columns named ${name}. Rename them with ${option('columns', ['…'])}.`;
    return Column.unreadable(type, rows, new QuantframeError('DUPLICATE_COLUMN', problem));
  };
  const byName = new Map<string, Column>();
  for (const [name, column] of columns) byName.set(name, byName.has(name) ? doubled(name, column) : column);
  return new Table(byName, rows);
}

/** Reads one CSV file in a single pass, keeping no more of its text than one batch of rows. */
export async function parseCsv(source: ByteSource, options: SeriesOptions, memory: TimeMemory): Promise<FileTable> {
  const pieces = decode(source, options);
  try {
    const { skip = 0 } = options;
    let { head, last } = await readHead(pieces, skip);
    // UTF-16 is full of zero bytes, and those are valid in UTF-8.
    if (/\0.\0/s.test(head.slice(0, 16))) throw encodingError(source, options.encoding);
    const newline = findNewline(head);
    const text = head.slice(skip > 0 ? afterLines(head, newline, skip) : head.startsWith('\ufeff') ? 1 : 0);
    const delimiter = options.delimiter ?? findDelimiter(text, newline);
    const splitter = new RowSplitter(source, { delimiter, newline }, skip + 1);

    // With no row at all, a quote is open from the first line on, and the rest of the file tells whether it closes.
    let rows = splitter.add(text, last);
    while (rows.cells.length === 0 && !last) {
      const next = await pieces.next();
      last = next.done === true;
      rows = splitter.add(next.value ?? '', last);
    }
    const layout = layoutOf(source, rows, options);
    const isNeeded = neededColumns(layout.names, layout.tickers ? {} : options);
    const readers = layout.names.map(
      (name) => new ColumnReader(name, isNeeded(name), (values) => chooseFormat(name, values, options, memory)),
    );
    const body = new Body(source, readers, rows.cells[layout.body - 1] ?? [], options.missing ?? []);
    body.add(rows, layout.body);
    for await (const piece of pieces) body.add(splitter.add(piece, false), 0);
    if (!last) body.add(splitter.add('', true), 0);
    body.flush();

    const table = tableOf(source, layout, settle(source, readers, delimiter, body.numRows), body.numRows);
    const blank = body.blankInSkimmed;
    return {
      name: source.name,
      table,
      lineOf: layout.tickers ? undefined : (row) => body.lineOf(row),
      blankInOmitted: blank && (async (among) => among?.filter((row) => blank.has(row)) ?? Int32Array.from(blank)),
    };
  } finally {
    await pieces.return(undefined);
  }
}
