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
export class ColumnReader {
  /** How many of its cells could be keys. */
  keys = 0;
  readonly #read: CellReader;
  readonly #isText: boolean;
  /** A float column's cells for as long as every row has one, and how many those are. */
  readonly #doubles: Float64Array | undefined;
  #count = 0;
  #cells: (StoredCell | undefined)[] | undefined;
  /** The rows of a batch mostly share one Date. */
  #lastValue: unknown;
  #lastCell: StoredCell | undefined;
  #lastKeys = 0;

  /** With `asDoubles`, a float column's cells may be a Float64Array. */
  constructor(
    readonly field: Field,
    readonly length: number,
    { asDoubles = false } = {},
  ) {
    this.#read = cellReader(field);
    this.#isText = field.type.kind === 'string';
    this.#doubles = asDoubles && field.type.kind === 'float' ? doubles(length) : undefined;
  }

  add(row: number, value: unknown): void {
    if (typeof value === 'number' && this.#doubles !== undefined && row === this.#count) {
      this.#doubles[this.#count++] = value;
      return;
    }
    const cells = (this.#cells ??= new Array(this.length));
    if (typeof value === 'string' && this.#isText) {
      cells[row] = value;
      this.keys++;
      return;
    }
    // The two zeros are equal, and yet differ.
    if (value !== this.#lastValue || value === 0) this.#convert(row, value);
    cells[row] = this.#lastCell;
    this.keys += this.#lastKeys;
  }

  /** All cells, as a Float64Array if they are all doubles. NaN then clears a cell as null does. */
  cells(): (StoredCell | undefined)[] {
    if (this.#doubles && this.#count === this.length) return this.#doubles as never;
    const cells = this.#cells ?? new Array(this.length);
    for (let row = 0; row < this.#count; row++) cells[row] = this.#doubles?.[row];
    return cells;
  }

  #convert(row: number, value: unknown): void {
    const isMissing = Number.isNaN(value) && this.field.type.kind !== 'float';
    const cell = isMissing ? null : value === undefined || value === null ? value : this.#read(value);
    if (cell === undefined && value !== undefined) {
      const shown = typeof value === 'bigint' || typeof value === 'number' ? value : JSON.stringify(value);
      refuseRow(row, `has ${String(shown).slice(0, 80)} for ${this.field.name}, which takes ${wantedBy(this.field)}.`);
    }
    this.#lastValue = value;
    this.#lastCell = cell;
    this.#lastKeys = Number(isKey(cell));
  }
}
