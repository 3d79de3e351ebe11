// Pasted text as a table. The library reads it, and this file settles what pasting leaves open and a file would not:
// the weeks may stand on one line, there may be no header, and a comma or a space may be inside a number.
import type { Table } from 'quantframe';
import { type CsvOptions, readCsv } from 'quantframe/io';
import { SEPARATORS, type Settings, SOURCES, Unreadable } from './settings';

/** A first line that the reader takes for the heading of a lone column, but that is a missing or mistyped number. */
const NO_HEADING = /^(\d\S*|\P{L}*|N\/?A|NaN|null|#.*)$/iu;

/** Whether numbers go up by one, as those of weeks do. */
export const countsUp = (numbers: readonly number[]): boolean =>
  numbers.every((value, i) => Number.isInteger(value) && value === numbers[0] + i);

/** The names of a table's columns of numbers. */
export const numberColumns = ({ schema }: Table): string[] =>
  schema.filter(({ type }) => ['float', 'integer', 'bigint'].includes(type.kind)).map(({ name }) => name);

function askSeparator(example: string): never {
  throw new Unreadable(`“${example}” may be one number or two. Choose the separator.`, 'separator');
}

/** The table in some text, for one delimiter. `read` reads it again with more options. */
async function cellsOf(text: string, delimiter: string, { decimal }: Settings) {
  const rows = delimiter === ' ' ? text.replace(/ +/g, ' ').replace(/^ | $/gm, '') : text;
  const reader = (data: string, name: string, options: CsvOptions) => async (more?: CsvOptions) => {
    const all = { delimiter, decimal: decimal || undefined, ...options, ...more };
    const frame = await readCsv({ data, name }, all).catch((error) => {
      // Dates only label the weeks, so either order of day and month will do.
      if (error.code === 'AMBIGUOUS_CSV') return readCsv({ data, name }, { ...all, dates: 'dmy' });
      throw error;
    });
    return frame.collect() as Promise<Table>;
  };
  const asItIs = reader(rows, SOURCES.plain, {});
  const table = await asItIs().catch((error) => {
    if (error.code !== 'NO_HEADER') throw error;
  });
  if (table && (table.columnNames.length > 1 || !NO_HEADING.test(table.columnNames[0]))) {
    return { table, read: asItIs, hasHeader: true, rows };
  }
  // Without a header, blank first lines would be left out, and the later weeks would move up.
  const { columnNames } = await asItIs({ columns: ['1'] });
  const header = columnNames.map((_, i) => i + 1).join(delimiter);
  const read = reader(`${header}\n${rows}`, SOURCES.headed, { skip: 0 });
  return { table: await read(), read, hasHeader: false, rows };
}

/** A table, and the text that it was read from. */
export type Cells = Awaited<ReturnType<typeof cellsOf>>;

/** The cells of a single line. */
function splitLine(line: string, { separator }: Settings): string[] {
  const delimiter = separator
    ? SEPARATORS[separator]
    : (['\t', ';', ', ', ' '].find((own) => line.includes(own)) ?? ',');
  const cells = line.split(delimiter === ' ' ? / +/ : delimiter);
  const group = cells.findIndex((cell, i) => /^\d{3}(?!\d)/.test(cell) && /^[1-9]\d{0,2}$/.test(cells[i - 1]));
  if (!separator && group > 0 && /^[ ,]$/.test(delimiter)) askSeparator(cells[group - 1] + delimiter + cells[group]);
  return cells;
}

/** The delimiter that some lines make plain, if any. A comma is one if the headings have it as the rows do. */
function plainDelimiter(lines: readonly string[]): string | undefined {
  const [comma] = /(?<=\p{L}"?), ?/u.exec(lines[0]) ?? [];
  if (lines.some((line) => /[\t;|]/.test(line)))
    return [...'\t;|'].find((own) => lines.some((line) => line.includes(own)));
  return comma && lines.every((line) => line.includes(comma)) ? ',' : undefined;
}

/** The table in pasted text, with a row for each cell if the text is a single line. */
export async function readCells(text: string, settings: Settings): Promise<Cells> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  if (lines.length === 1) {
    return cellsOf(`${splitLine(lines[0].replace(/^ +| +$/g, ''), settings).join('\n')}\n`, SEPARATORS.none, settings);
  }
  const delimiter = settings.separator ? SEPARATORS[settings.separator] : plainDelimiter(lines);
  if (delimiter) return cellsOf(text, delimiter, settings);

  const lone = await cellsOf(text, SEPARATORS.none, settings);
  if (numberColumns(lone.table).length > 0) {
    const values = lines.slice(-lone.table.numRows).map((line) => line.trim());
    if (countsUp(values.map((line) => Number(/^(\d+)[, ][\d.]*$/.exec(line)?.[1])))) askSeparator(values[0]);
    return lone;
  }
  for (const other of [',', ' ']) {
    const cells = await cellsOf(text, other, settings).catch(() => lone);
    if (numberColumns(cells.table).length > 0) return cells;
  }
  return lone;
}
