import { allValid, type Chunk, isValid, setMissing, type Values } from '../../data/chunk.js';
import type { Table } from '../../data/table.js';
import { batchesOf } from '../write/batches.js';
import { withUsedStrings } from '../write/used-strings.js';

/** Keeps each buffer well below 2 GiB, where the libraries' offsets overflow. */
export const MOST_ROWS = 2 ** 22;

/** One column of one record batch, in Arrow's layout. Its arrays may be views of the column. */
export interface WrittenArray {
  readonly length: number;
  readonly nullCount: number;
  readonly validity: Uint8Array;
  readonly values: Values;
}

/** Strings in Arrow's layout. */
export interface WrittenStrings {
  readonly length: number;
  readonly offsets: Int32Array;
  readonly values: Uint8Array;
}

/** The libraries' own builders are slower, and apache-arrow's generate code, which a strict page forbids. */
export function encodeStrings(strings: readonly string[]): WrittenStrings {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(strings.reduce((sum, text) => sum + 3 * text.length, 0));
  const offsets = new Int32Array(strings.length + 1);
  for (const [i, text] of strings.entries()) {
    offsets[i + 1] = offsets[i] + encoder.encodeInto(text, bytes.subarray(offsets[i])).written;
  }
  return { length: strings.length, offsets, values: bytes.slice(0, offsets[strings.length]) };
}

function validityOfFloats(values: Float64Array): Uint8Array | undefined {
  let validity: Uint8Array | undefined;
  for (let at = 0; at < values.length; at += 4) {
    // A NaN spoils a sum, so one test clears four rows.
    if (at + 4 <= values.length && !Number.isNaN(values[at] + values[at + 1] + (values[at + 2] + values[at + 3])))
      continue;
    for (let row = at; row < Math.min(at + 4, values.length); row++) {
      if (Number.isNaN(values[row])) setMissing((validity ??= allValid(values.length)), row);
    }
  }
  return validity;
}

function countMissing(validity: Uint8Array, length: number): number {
  let count = 0;
  for (let at = 0; at < length; at += 8) {
    if (validity[at >>> 3] === 255) continue;
    for (let row = at; row < Math.min(at + 8, length); row++) count += Number(!isValid(validity, row));
  }
  return count;
}

function packBits(bytes: Uint8Array): Uint8Array {
  const bits = new Uint8Array((bytes.length + 7) >>> 3);
  for (let row = 0; row < bytes.length; row++) if (bytes[row]) bits[row >>> 3] |= 1 << (row & 7);
  return bits;
}

function arrayOf(chunk: Chunk): WrittenArray {
  const { length } = chunk.values;
  const validity = chunk.values instanceof Float64Array ? validityOfFloats(chunk.values) : chunk.validity;
  const values = chunk.values instanceof Uint8Array ? packBits(chunk.values) : chunk.values;
  return {
    length,
    nullCount: validity ? countMissing(validity, length) : 0,
    validity: validity ?? new Uint8Array(),
    values,
  };
}

/** A table's dictionaries by column, and its record batches, which are made as they are asked for. There is always one. */
export function recordBatches(
  table: Table,
  mostRows: number,
): { dictionaries: (WrittenStrings | undefined)[]; batches: Generator<WrittenArray[]> } {
  const coded = Array.from(table.columns.values(), (column) =>
    column.type.kind === 'string' ? withUsedStrings(column) : { column, dictionary: undefined },
  );
  function* batches(): Generator<WrittenArray[]> {
    const columns = coded.map(({ column }) => column);
    for (const { chunks } of batchesOf(columns, table.numRows, mostRows)) yield chunks.map(arrayOf);
  }
  return { dictionaries: coded.map(({ dictionary }) => dictionary && encodeStrings(dictionary)), batches: batches() };
}
