import type { PlaceOf } from '../../data/origins.js';
import type { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import { lineError, placeOfLine } from '../input/messages.js';
import { findName } from '../input/names.js';
import { labelOf } from '../input/source.js';

/** The rows of one file. */
export interface FileTable {
  readonly name?: string;
  readonly table: Table;
  /** The line on which a row begins, in a text file. */
  readonly lineOf?: (row: number) => number;
  /** See `ByteSource`. */
  readonly firstRowLine?: number;
  /** The columns that pandas had as the index. */
  readonly index?: readonly string[];
  /** If columns were left out as unused: those of some rows, or of all, in which each of them is missing. */
  readonly blankInOmitted?: (among?: Int32Array) => Promise<Int32Array | undefined>;
}

/** The id of a file that is one series: its name, without folders or extensions. */
export function seriesName({ name }: FileTable, position: number): string {
  const stem = name
    ?.replace(/^.*[\\/]/s, '')
    .replace(/\.(csv|tsv|txt|tab|dat|jsonl?|ndjson|xls[xm]|parquet|pq|arrows?|feather|ipc)(\.gz)?$/i, '');
  return stem?.normalize() || `series${position + 1}`;
}

/** The file's own spelling of a column that an option names. */
export function columnNamed(file: FileTable, name: string): string {
  const { columnNames } = file.table;
  const found = findName(name, columnNames);
  if (found !== undefined) return found;
  throw new QuantframeError('UNKNOWN_COLUMN', `${labelOf(file)} has no column ${name}. ${suggest(name, columnNames)}`);
}

/** A name with as many underscores after it as make it one that is not taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  return isTaken(name) ? freeName(`${name}_`, isTaken) : name;
}

/** An error about one row, which names its line if the file has lines. */
export function rowError(code: string, file: FileTable, row: number, problem: string): QuantframeError {
  if (file.lineOf) return lineError(code, file, file.lineOf(row), problem);
  return new QuantframeError(code, `${labelOf(file)}, row ${row + 1}: ${problem}`);
}

/** The file of each row of several files in turn, and its line if the file has lines. */
export function placesIn(files: readonly FileTable[]): PlaceOf {
  const extents = files.map(({ name, table, lineOf, firstRowLine }) => ({
    name,
    rows: table.numRows,
    lineOf,
    firstRowLine,
  }));
  return (position) => {
    let [at, row] = [0, position];
    while (row >= extents[at].rows) row -= extents[at++].rows;
    const { name = extents.length > 1 ? `input ${at + 1}` : 'the input', lineOf } = extents[at];
    const repeated = extents.slice(0, at).some((earlier) => earlier.name === name);
    return `${repeated ? `a second ${name}` : name}${lineOf ? `, ${placeOfLine(extents[at], lineOf(row))}` : ''}`;
  };
}
