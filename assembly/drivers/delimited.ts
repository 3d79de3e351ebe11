// What the kernels of assembly/csv share: a text, the index of its cells, and a table of the texts seen so far.
import { integer } from './cells';

export const QUOTE: u8 = 34;
export const SPACE: u8 = 32;

/**
 * Delimited text and its index. The text follows a line break, and 64 zeros follow it.
 * @host
 */
@unmanaged
export class CsvIndex {
  text!: usize;
  length!: i32;
  delimiter!: usize;
  delimiterLength!: i32;
  newline!: i32;
  /** The address of the line break before the text, and then that of each separator outside quotes. */
  separators!: usize;
  /** For each complete row and the one after the last, the position in `separators` of the line break before it. */
  rows!: usize;
  /** For the same rows, how many line breaks come before each. */
  lines!: usize;
  /** If a quote in the row after the last is not closed at the end of its cell, the address of that cell. Else 0. */
  unclosed!: usize;
  /** Whether the text ends inside that cell, so that more text may still close it. */
  endsQuoted!: i32;
  isAscii!: i32;
}

/** Where the separator before a listed row's cell is noted. `separators` is moved on by the cell's column. */
export function separatorAt(separators: usize, rows: usize, row: i32): usize {
  return separators + (usize(integer(rows, row)) << 2);
}

/** How far a cell of this column begins after the separator before it. */
export function gapBefore(index: CsvIndex, column: i32): usize {
  return column === 0 ? 1 : index.delimiterLength;
}

/**
 * A distinct cell.
 * @host
 */
@unmanaged
export class KnownText {
  /** Its first 16 bytes, filled up with zeros. */
  head!: v128;
  length!: i32;
  bytes!: usize;
  /** The entry that last came after it in a column. */
  next!: KnownText;
  /** Its position in the list of the latest column that had it. */
  code!: i32;
}

/**
 * An open-addressed table of distinct cells. The host sees to it that there is room.
 * @host
 */
@unmanaged
export class TextTable {
  /** The address of an entry, or 0, for each of `mask + 1` slots. */
  slots!: usize;
  mask!: u32;
  seed!: u32;
  /** Where the next entry goes, and where its bytes do. */
  entriesEnd!: usize;
  bytesEnd!: usize;
}
