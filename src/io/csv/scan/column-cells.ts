import { uninitialized } from '../../../data/buffers.js';
import type { CellText } from '../kinds/cell-text.js';
import type { CsvCells, Distinct, PlainNumbers } from '../kinds/format.js';
import { type Mark, parseNumber } from '../kinds/number-text.js';
import type { IndexedText } from './indexed-text.js';
import { BATCH_ROWS } from './known-texts.js';

/** Rows of an indexed text: the address of their list for kernels, and their number. */
export interface RowList {
  readonly list: number;
  readonly count: number;
}

function copyOf<T extends Int32Array | Float64Array>(view: T): T {
  const copy = new (view.constructor as new (buffer: ArrayBuffer) => T)(uninitialized(view.byteLength));
  copy.set(view);
  return copy;
}

/** One column of some rows of an indexed text. */
export class ColumnCells implements CsvCells {
  readonly #text: IndexedText;
  readonly #rows: RowList;
  readonly #column: number;
  #others: Int32Array | undefined;

  constructor(
    text: IndexedText,
    rows: RowList,
    column: number,
    readonly missing: readonly string[],
  ) {
    this.#text = text;
    this.#rows = rows;
    this.#column = column;
  }

  get count(): number {
    return this.#rows.count;
  }

  /** The cells of some of its rows. */
  at(rows: ArrayLike<number>): ColumnCells {
    const { runtime } = this.#text;
    const list = runtime.reserve(4 * rows.length);
    const { i32 } = runtime;
    for (let i = 0; i < rows.length; i++) i32[list / 4 + i] = i32[this.#rows.list / 4 + rows[i]];
    return new ColumnCells(this.#text, { list, count: rows.length }, this.#column, this.missing);
  }

  distinct(): Distinct {
    const { runtime, known, index } = this.#text;
    const { list, count } = this.#rows;
    return runtime.scoped(() => {
      const codes = runtime.reserve(4 * count);
      const entries = runtime.reserve(4 * count);
      const texts: CellText[] = [];
      for (let from = 0, stale = 0; from < count; from += BATCH_ROWS) {
        if (known.makeRoom()) stale = texts.length;
        const rows = Math.min(BATCH_ROWS, count - from);
        const listed = runtime.kernel('codeCells')(
          index,
          known.table,
          list + 4 * from,
          rows,
          this.#column,
          codes + 4 * from,
          entries,
          stale,
          texts.length,
        );
        known.extend(texts, runtime.i32.subarray(entries / 4, entries / 4 + listed));
      }
      return { codes: copyOf(runtime.i32.subarray(codes / 4, codes / 4 + count)), texts };
    });
  }

  plainNumbers(mark: Mark): PlainNumbers {
    const { runtime, index } = this.#text;
    const { list, count } = this.#rows;
    const read = runtime.scoped(() => {
      const out = runtime.reserve(8 * count);
      const others = runtime.reserve(4 * count);
      const marked = runtime.reserve(4);
      const found = runtime.kernel('parseNumbers')(
        index,
        list,
        count,
        this.#column,
        mark.charCodeAt(0),
        out,
        others,
        marked,
      );
      return {
        values: copyOf(runtime.f64.subarray(out / 8, out / 8 + count)),
        others: runtime.i32.slice(others / 4, others / 4 + found),
        firstMarked: runtime.i32[marked / 4],
      };
    });
    // A spelling of no value such as -999 is a plain number too, so the cells that have that value are looked at again.
    const sentinels = this.missing.map((text) => parseNumber(text, mark)).filter((value) => !Number.isNaN(value));
    if (sentinels.length > 0) {
      const rows: number[] = [];
      for (let row = 0; row < count; row++)
        if (Number.isNaN(read.values[row]) || sentinels.includes(read.values[row])) rows.push(row);
      read.others = Int32Array.from(rows);
    }
    this.#others = read.others;
    return read;
  }

  /** The rows that do not hold a plain number, among which are all that are missing. */
  rowsWithoutNumber(): Int32Array {
    return this.#others ?? this.plainNumbers('.').others;
  }
}
