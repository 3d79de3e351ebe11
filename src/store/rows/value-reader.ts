import { doubles } from '../../data/buffers.js';
import type { Field } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { type CellReader, cellReader, type StoredCell, wantedBy } from './cells.js';

/** Refuses a change because of one of its rows. */
export function refuseRow(row: number, problem: string): never {
  throw new QuantframeError('BAD_ROW', `The row at index ${row} ${problem} Nothing was changed.`);
}

/** Whether a cell can be an id or a time. */
export function isKey(cell: unknown): boolean {
  return typeof cell === 'number' ? Number.isFinite(cell) : cell !== undefined && cell !== null;
}

/** Reads a user's values as the cells of one column. They come in the order of their rows, and some rows may have none. */
export class ValueReader {
  /** The column that followed it in the last row object. */
  next: ValueReader | undefined;
  readonly #read: CellReader;
  readonly #isText: boolean;
  /** A float column's cells, and how many they are, for as long as every row has a number. Later ones go to the list. */
  readonly #doubles: Float64Array | undefined;
  #count = 0;
  #list: (StoredCell | undefined)[] | undefined;
  #keys = 0;
  /** The rows of a batch mostly share one Date. */
  #lastValue: unknown;
  #lastCell: StoredCell | undefined;
  #lastKeys = 0;

  /** `name` is the field's, as the rows spell it. With `asDoubles`, a float column's cells may be a Float64Array. */
  constructor(
    readonly name: string,
    readonly field: Field,
    readonly length: number,
    { asDoubles = false } = {},
  ) {
    this.#read = cellReader(field);
    this.#isText = field.type.kind === 'string';
    this.#doubles = asDoubles && field.type.kind === 'float' ? doubles(length) : undefined;
  }

  /** Whether it is known that every row has a cell which could be an id or a time. */
  get areKeys(): boolean {
    return this.#keys === this.length;
  }

  add(row: number, value: unknown): void {
    if (typeof value === 'number' && this.#doubles !== undefined && row === this.#count) {
      this.#doubles[this.#count++] = value;
      return;
    }
    const list = (this.#list ??= new Array(this.length));
    if (typeof value === 'string' && this.#isText) {
      list[row] = value;
      this.#keys++;
    } else if (typeof value === 'number' && this.field.type.kind === 'float') list[row] = value;
    else {
      if (value !== this.#lastValue) this.#convert(row, value);
      list[row] = this.#lastCell;
      this.#keys += this.#lastKeys;
    }
  }

  /** All cells, with undefined for a row that has none. In a float column, NaN clears a cell as null does. */
  cells(): (StoredCell | undefined)[] {
    if (this.#doubles && this.#count === this.length) return this.#doubles as never;
    const list = this.#list ?? new Array(this.length);
    for (let row = 0; row < this.#count; row++) list[row] = this.#doubles?.[row];
    return list;
  }

  #convert(row: number, value: unknown): void {
    const cell = value === undefined ? value : value === null || Number.isNaN(value) ? null : this.#read(value);
    if (cell === undefined && value !== undefined) {
      const shown = typeof value === 'bigint' || typeof value === 'number' ? value : JSON.stringify(value);
      refuseRow(row, `has ${String(shown).slice(0, 80)} for ${this.name}, which takes ${wantedBy(this.field)}.`);
    }
    this.#lastValue = value;
    this.#lastCell = cell;
    this.#lastKeys = Number(isKey(cell));
  }
}
