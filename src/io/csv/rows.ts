import Papa from 'papaparse';
import { lineError, quoted } from '../input/messages.js';
import type { ByteSource } from '../input/source.js';

/** The longest row, in characters. Without a limit, one unclosed quote would hold the rest of the file in memory. */
export const MOST_CHARACTERS = 1 << 24;

/** Consecutive rows, and the line on which each begins. */
export interface Rows {
  readonly cells: string[][];
  readonly lines: number[];
}

/** What separates cells and rows. With `\n`, the `\r` of a Windows line end is trimmed like a space. */
export interface Dialect {
  readonly delimiter: string;
  readonly newline: '\n' | '\r';
}

/** Splits text that ends at a line break. Unless it is the `last`, a row that is still inside quotes is left over. */
export function splitRows(text: string, dialect: Dialect, last: boolean): Papa.ParseResult<string[]> {
  // Despite its name, the fast mode is the slower one on V8.
  return new Papa.Parser({ ...dialect, fastMode: false }).parse(text, 0, !last);
}

/** A copy of a cell. The cell itself is a view, and would keep its whole piece of the file in memory. */
export function detach(cell: string): string {
  return ` ${cell}`.slice(1);
}

function countOf(text: string, mark: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

/** Turns pieces of text, cut anywhere, into whole rows. */
export class RowSplitter {
  readonly #source: ByteSource;
  readonly #dialect: Dialect;
  #rest = '';
  #tried = 0;
  #line: number;

  constructor(source: ByteSource, dialect: Dialect, firstLine: number) {
    this.#source = source;
    this.#dialect = dialect;
    this.#line = firstLine;
  }

  /** The rows that this piece completes. */
  add(piece: string, last: boolean): Rows {
    const { newline } = this.#dialect;
    const text = this.#rest + piece;
    this.#rest = text;
    // Trying a long row again only once it has doubled keeps the work linear.
    if (!last && text.length < 2 * this.#tried) return { cells: [], lines: [] };
    const whole = last ? text + newline : text.slice(0, text.lastIndexOf(newline) + 1);
    const { data: cells, errors, meta } = splitRows(whole, this.#dialect, last);
    const first = this.#line;
    const multiline = whole.includes('"') && countOf(whole, newline) !== cells.length;
    const lines = cells.map((row) => {
      const line = this.#line;
      this.#line += multiline ? 1 + countOf(row.join(''), newline) : 1;
      return line;
    });
    if (errors.length > 0) this.#refuseQuote(whole, first, errors[0].index ?? 0);
    this.#rest = text.slice(meta.cursor);
    this.#tried = this.#rest.length;
    if (this.#tried > MOST_CHARACTERS) {
      const problem = `the row is longer than ${MOST_CHARACTERS} characters. Is a quote not closed?`;
      throw lineError('BAD_CSV', this.#source, this.#line, `${problem} It begins ${quoted(this.#rest)}`);
    }
    return { cells, lines };
  }

  #refuseQuote(text: string, firstLine: number, at: number): never {
    const { newline } = this.#dialect;
    const line = firstLine + countOf(text.slice(0, at), newline);
    const shown = quoted(text.slice(at - 1, text.indexOf(newline, at)));
    throw lineError('BAD_CSV', this.#source, line, `a quote is not closed at the end of its cell: ${shown}`);
  }
}
