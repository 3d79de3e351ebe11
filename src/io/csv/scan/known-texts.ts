import { KNOWN_TEXT, KNOWN_TEXT_BYTES, TEXT_TABLE, TEXT_TABLE_BYTES } from '../../../generated/bindings.js';
import type { Runtime } from '../../../wasm/runtime.js';
import { type CellText, cellTextOf } from '../kinds/cell-text.js';

/** How many cells may be coded between two calls of `makeRoom`. */
export const BATCH_ROWS = 1 << 14;

/** With a batch to spare, enough for a century of days, which recur for each id. */
const MOST_ENTRIES = 1 << 16;
const SLOTS = 2 * MOST_ENTRIES;
const MOST_KEPT_BYTES = 1 << 22;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The distinct cells that a thread has met lately, in the table of assembly/csv/texts.ts and as strings. */
export class KnownTexts {
  /** The address of the table. */
  readonly table: number;
  readonly #runtime: Runtime;
  readonly #slots: number;
  readonly #entries: number;
  readonly #bytes: number;
  #cells: CellText[] = [];

  /** Reserves its memory for good. No batch may have more bytes than `mostBatchBytes`. */
  constructor(runtime: Runtime, mostBatchBytes: number) {
    this.#runtime = runtime;
    this.table = runtime.reserve(TEXT_TABLE_BYTES);
    this.#slots = runtime.reserve(4 * SLOTS);
    this.#entries = runtime.reserve(KNOWN_TEXT_BYTES * MOST_ENTRIES);
    this.#bytes = runtime.reserve(MOST_KEPT_BYTES + mostBatchBytes);
    this.#set('slots', this.#slots);
    this.#set('mask', SLOTS - 1);
    // The seed keeps chosen text from colliding. No result depends on it.
    this.#set('seed', Math.random() * 2 ** 31);
    this.#rewind();
  }

  /** Empties the table if another batch might not fit, and says whether it did. */
  makeRoom(): boolean {
    if (this.#cells.length + BATCH_ROWS <= MOST_ENTRIES && this.#get('bytesEnd') - this.#bytes <= MOST_KEPT_BYTES)
      return false;
    this.#runtime.u8.fill(0, this.#slots, this.#slots + 4 * SLOTS);
    this.#cells = [];
    this.#rewind();
    return true;
  }

  /** Adds to `cells` those of a list of entries that it does not have yet. */
  extend(cells: CellText[], entries: Int32Array): void {
    this.#decodeNew();
    const known = this.#cells;
    const first = this.#entries;
    for (let i = cells.length; i < entries.length; i++)
      cells.push(known[((entries[i] - first) / KNOWN_TEXT_BYTES) | 0]);
  }

  #decodeNew(): void {
    const { i32, u8 } = this.#runtime;
    const end = this.#get('entriesEnd');
    let entry = this.#entries + KNOWN_TEXT_BYTES * this.#cells.length;
    if (entry === end) return;
    const base = i32[(entry + KNOWN_TEXT.bytes) / 4];
    const bytes = u8.subarray(base, this.#get('bytesEnd'));
    const all = decoder.decode(bytes);
    for (let at = 0; entry < end; entry += KNOWN_TEXT_BYTES) {
      const start = at;
      at += i32[(entry + KNOWN_TEXT.length) / 4];
      // In ASCII, bytes and characters have the same positions.
      this.#cells.push(
        cellTextOf(all.length === bytes.length ? all.slice(start, at) : decoder.decode(bytes.subarray(start, at))),
      );
    }
  }

  #rewind(): void {
    this.#set('entriesEnd', this.#entries);
    this.#set('bytesEnd', this.#bytes);
  }

  #get(field: keyof typeof TEXT_TABLE): number {
    return this.#runtime.i32[(this.table + TEXT_TABLE[field]) / 4];
  }

  #set(field: keyof typeof TEXT_TABLE, value: number): void {
    this.#runtime.i32[(this.table + TEXT_TABLE[field]) / 4] = value;
  }
}
