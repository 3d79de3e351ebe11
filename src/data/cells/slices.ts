import { type Chunk, sliceChunk } from '../chunk.js';
import { Column } from '../column.js';
import type { DataType } from '../data-type.js';
import type { Encoder } from '../sort-keys.js';
import { SLICE_ROWS, type Work } from '../work.js';

/** Visits a column a slice at a time, with the number of each slice's first row. It stops if `visit` returns true. */
export function* eachSlice(column: Column, visit: (chunk: Chunk, offset: number) => unknown): Work<void> {
  let offset = 0;
  for (const chunk of column.chunks) {
    const { length } = chunk.values;
    for (let from = 0; from < length; from += SLICE_ROWS) {
      if (offset + from > 0) yield;
      if (visit(sliceChunk(chunk, from, Math.min(from + SLICE_ROWS, length)), offset + from) === true) return;
    }
    offset += length;
  }
}

/** A column of `type`, made from another a slice at a time. */
export function* mapSlices(column: Column, type: DataType, map: (chunk: Chunk, offset: number) => Chunk): Work<Column> {
  const chunks: Chunk[] = [];
  yield* eachSlice(column, (chunk, offset) => chunks.push(map(chunk, offset)));
  return new Column(type, chunks);
}

/** Rows of a column as doubles. The array may be the column's own. */
export function encodeRows(column: Column, encode: Encoder, from: number, to: number): Float64Array {
  const { chunks } = column.slice(from, to);
  if (chunks.length === 1) return encode(chunks[0]);
  const numbers = new Float64Array(to - from);
  let offset = 0;
  for (const chunk of chunks) {
    numbers.set(encode(chunk), offset);
    offset += chunk.values.length;
  }
  return numbers;
}

/** A whole column as doubles. The array may be the column's own. */
export function* encodeAll(column: Column, encode: Encoder): Work<Float64Array> {
  const { chunks, length } = column;
  if (length <= 32 * SLICE_ROWS || (chunks.length === 1 && column.type.kind === 'float'))
    return encodeRows(column, encode, 0, length);
  const numbers = new Float64Array(length);
  yield* eachSlice(column, (chunk, offset) => numbers.set(encode(chunk), offset));
  return numbers;
}
