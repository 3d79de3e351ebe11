import { compacted } from '../data/cells/map-distinct.js';
import type { Column } from '../data/column.js';
import type { DataType } from '../data/data-type.js';
import { Table } from '../data/table.js';
import { bytesOfDictionary, fitsHeap } from '../data/text-size.js';
import type { Work } from '../data/work.js';
import { QuantframeError } from '../errors/error.js';
import type { Footprint } from './memory-budget.js';

const WIDTHS: Partial<Record<DataType['kind'], number>> = { boolean: 1, integer: 4, date: 4, string: 4 };

/** The bytes that a row takes, its text aside. Even one with no columns needs room for an operator to work in. */
export function widthOf(columns: readonly { readonly type: DataType }[]): number {
  return columns.reduce((sum, { type }) => sum + (WIDTHS[type.kind] ?? 8), 0) || 8;
}

/** A column that cannot be read has none, and its error waits until it is used. */
function dictionariesOf(column: Column): (readonly string[])[] {
  try {
    return column.type.kind === 'string' ? column.chunks.map(({ dictionary = [] }) => dictionary) : [];
  } catch (error) {
    if (error instanceof QuantframeError) return [];
    throw error;
  }
}

/** The bytes of the text that a result has and its inputs did not. */
export function addedTextBytes(inputs: readonly Column[], result: Column): number {
  const known = new Set(inputs.flatMap(dictionariesOf));
  const added = [...new Set(dictionariesOf(result))].filter((dictionary) => !known.has(dictionary));
  return added.reduce((sum, dictionary) => sum + bytesOfDictionary(dictionary), 0);
}

/** The same rows, without the strings that only other rows used. A filter or a slice keeps all of them alive. */
export function* withoutUnusedText(table: Table): Work<Table> {
  const columns = new Map(table.columns);
  for (const [name, column] of columns)
    if (dictionariesOf(column).length > 0) columns.set(name, yield* compacted(column));
  return new Table(columns, table.numRows);
}

/** Tables that an operator holds, and the memory that they come to. */
export class RowBuffer implements Footprint {
  rows = 0;
  textBytes = 0;
  #tables: Table[] = [];
  readonly #dictionaries = new Set<readonly string[]>();

  /** `rowBytes` is what each row costs, working space included and text aside. */
  constructor(readonly rowBytes: number) {}

  get bytes(): number {
    return this.rows * this.rowBytes + this.textBytes;
  }

  /** How many tables it holds. */
  get count(): number {
    return this.#tables.length;
  }

  /** Whether it takes no more than a share of some bytes, and of the room for text on the heap. */
  fits(bytes: number, share = 1): boolean {
    return this.bytes <= share * bytes && fitsHeap(this.textBytes / share);
  }

  add(table: Table): void {
    this.#tables.push(table);
    this.rows += table.numRows;
    for (const column of table.columns.values()) {
      for (const dictionary of dictionariesOf(column)) {
        if (!this.#dictionaries.has(dictionary)) this.textBytes += bytesOfDictionary(dictionary);
        this.#dictionaries.add(dictionary);
      }
    }
  }

  /** Gives up its tables, in the order in which they came. */
  drain(): Table[] {
    const tables = this.#tables;
    this.#tables = [];
    this.#dictionaries.clear();
    this.rows = 0;
    this.textBytes = 0;
    return tables;
  }
}
