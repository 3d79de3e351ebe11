import { CSV_INDEX, CSV_INDEX_BYTES } from '../../../generated/bindings.js';
import { placeBytes } from '../../../wasm/bytes.js';
import { Runtime } from '../../../wasm/runtime.js';
import { KnownTexts } from './known-texts.js';

/** The longest row. Without a limit, one unclosed quote would hold the rest of the file in memory. */
export const MOST_ROW_BYTES = 1 << 24;
/** The most that one task reads, apart from the unfinished row before it. */
export const MOST_PIECE_BYTES = 1 << 22;

/** Kernels read this far before and after a text. */
const PADDING = 64;
/** How long a thread keeps its known texts after the last use. */
const KEEP_MS = 2000;

/** What separates cells and rows. With `\n`, the `\r` of a Windows line end is trimmed like a space. */
export interface Dialect {
  readonly delimiter: string;
  readonly newline: '\n' | '\r';
}

/** UTF-8 that begins at the start of a row. */
export interface TextBytes {
  readonly length: number;
  /** Whether the file ends here, so that the last row needs no line break. */
  readonly isLast: boolean;
  /** Gives the number of bytes that it wrote, which may be less than `length`. */
  copyTo(target: Uint8Array): number;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const strictDecoder = new TextDecoder('utf-8', { fatal: true });
const encoder = new TextEncoder();

/** Delimited text in scratch memory, with the places of its rows and cells. */
export class IndexedText {
  /** The address of its `CsvIndex`. */
  readonly index: number;
  /** The number of complete rows. Methods that ask where a row begins also take the one after the last. */
  readonly rows: number;
  readonly #text: number;
  readonly #length: number;
  readonly #gap: number;
  readonly #separators: number;
  readonly #starts: number;
  readonly #lines: number;

  constructor(
    readonly runtime: Runtime,
    readonly known: KnownTexts,
    bytes: TextBytes,
    readonly dialect: Dialect,
  ) {
    const newline = dialect.newline.charCodeAt(0);
    const delimiter = encoder.encode(dialect.delimiter);
    const text = runtime.reserve(bytes.length + 2 * PADDING + 1) + PADDING;
    let length = bytes.copyTo(runtime.u8.subarray(text, text + bytes.length));
    runtime.u8[text - 1] = newline;
    if (bytes.isLast && runtime.u8[text + length - 1] !== newline) runtime.u8[text + length++] = newline;
    runtime.u8.fill(0, text + length, text + length + PADDING);
    // There is room for a row in every byte, but pages that are never touched cost nothing.
    const [separators, rows, lines] = [0, 1, 2].map(() => runtime.reserve(4 * (length + PADDING)));
    const fields = {
      text,
      length,
      delimiter: placeBytes(runtime, delimiter),
      delimiterLength: delimiter.length,
      newline,
      separators,
      rows,
      lines,
    };
    this.index = runtime.reserve(CSV_INDEX_BYTES);
    for (const [name, value] of Object.entries(fields))
      runtime.i32[(this.index + CSV_INDEX[name as keyof typeof fields]) / 4] = value;
    this.rows = runtime.kernel('indexCsv')(this.index);
    this.#text = text;
    this.#length = length;
    this.#gap = delimiter.length;
    this.#separators = separators / 4;
    this.#starts = rows / 4;
    this.#lines = lines / 4;
  }

  /** The address of a list of rows as kernels take it: of the given ones, or of all. */
  listOf(rows?: ArrayLike<number>): number {
    if (!rows) return 4 * this.#starts;
    const list = this.runtime.reserve(4 * rows.length);
    const { i32 } = this.runtime;
    for (let i = 0, at = list / 4; i < rows.length; i++) i32[at++] = i32[this.#starts + rows[i]];
    return list;
  }

  /** How many line breaks come before a row. */
  linesBefore(row: number): number {
    return this.runtime.i32[this.#lines + row];
  }

  /** How many bytes come before a row. */
  offsetOf(row: number): number {
    return this.#separator(row, 0) + 1 - this.#text;
  }

  /** The number of a row's cells. */
  widthOf(row: number): number {
    const { i32 } = this.runtime;
    return i32[this.#starts + row + 1] - i32[this.#starts + row];
  }

  /** A cell as it is written, with its quotes and spaces. */
  rawCell(row: number, column: number): string {
    const start = this.#separator(row, column) + (column === 0 ? 1 : this.#gap);
    return decoder.decode(this.runtime.u8.subarray(start, this.#separator(row, column + 1)));
  }

  /** All cells of a row, in the same way. */
  rawRow(row: number): string[] {
    const start = this.#separator(row, 0) + 1;
    const line = decoder.decode(this.runtime.u8.subarray(start, this.#separator(row + 1, 0)));
    const cells = line.split(this.dialect.delimiter);
    // There are more if quotes hold a delimiter.
    return cells.length === this.widthOf(row)
      ? cells
      : Array.from({ length: this.widthOf(row) }, (_, i) => this.rawCell(row, i));
  }

  /** A copy of the bytes from a row on. */
  bytesFrom(row: number): Uint8Array {
    return this.runtime.u8.slice(this.#text + this.offsetOf(row), this.#text + this.#length);
  }

  /** Whether the complete rows are valid UTF-8. */
  isUtf8(): boolean {
    try {
      if (!this.#field('isAscii'))
        strictDecoder.decode(this.runtime.u8.subarray(this.#text, this.#text + this.offsetOf(this.rows)));
      return true;
    } catch {
      return false;
    }
  }

  /** The cell after the complete rows whose quote is not closed where it ends. Until the file ends, one may be open. */
  unclosedCell(isLast: boolean): { linesBefore: number; text: string } | undefined {
    const cell = this.#field('unclosed');
    if (cell === 0 || (this.#field('endsQuoted') && !isLast)) return undefined;
    const { u8 } = this.runtime;
    const { newline } = this.dialect;
    const before = decoder.decode(u8.subarray(this.#separator(this.rows, 0) + 1, cell));
    const [text] = decoder.decode(u8.subarray(cell, Math.min(cell + 400, this.#text + this.#length))).split(newline);
    return { linesBefore: this.linesBefore(this.rows) + before.split(newline).length - 1, text };
  }

  #separator(row: number, column: number): number {
    const { i32 } = this.runtime;
    return i32[this.#separators + i32[this.#starts + row] + column];
  }

  #field(name: keyof typeof CSV_INDEX): number {
    return this.runtime.i32[(this.index + CSV_INDEX[name]) / 4];
  }
}

// The known texts outlast a task, which nothing in the thread's own runtime may. So CSV has an instance to itself.
let kept: { runtime: Runtime; known: KnownTexts; used: number } | undefined;

function dropWhenIdle(): void {
  if (kept && Date.now() - kept.used < KEEP_MS) setTimeout(dropWhenIdle, KEEP_MS).unref?.();
  else kept = undefined;
}

/** Runs `use` on an index of the bytes, which lasts until it returns. `module` is the compiled binary. */
export function withIndex<T>(module: object, bytes: TextBytes, dialect: Dialect, use: (text: IndexedText) => T): T {
  if (!kept) {
    const runtime = new Runtime(module);
    kept = { runtime, known: new KnownTexts(runtime, MOST_ROW_BYTES + 2 * MOST_PIECE_BYTES), used: Date.now() };
    dropWhenIdle();
  }
  const { runtime, known } = kept;
  kept.used = Date.now();
  return runtime.scoped(() => use(new IndexedText(runtime, known, bytes, dialect)));
}
