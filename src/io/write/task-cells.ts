import { borrow } from '../../data/buffers.js';
import { ByteColumn } from '../../data/byte-column.js';
import { allocate, type Chunk, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { ImpliedColumn } from '../../data/implied-column.js';

/** Rows of a column in a borrowed buffer, which can go to a worker. Floats that are `packed` take a byte each. */
export interface TaskCells extends Chunk {
  readonly packed?: boolean;
}

/** The cells of a type that a buffer begins with. */
export function valuesIn(buffer: ArrayBufferLike, type: DataType, rows: number): Values {
  const Kind = allocate(type, 0).constructor as new (buffer: ArrayBufferLike, at: number, rows: number) => Values;
  return new Kind(buffer, 0, rows);
}

/** The bytes of a column of floats that has one for each row. */
export function packedBytes(column: Column): Uint8Array[] | undefined {
  return column instanceof ByteColumn && column.type.kind === 'float' ? column.arrays : undefined;
}

function copyInto(values: Values, arrays: readonly Values[]): void {
  let at = 0;
  for (const array of arrays) values.set(array as never, (at += array.length) - array.length);
}

/** One or more rows of a column. Most are copied only once, and into used memory, which fills faster than new. */
export function taskCells(column: Column, from: number, rows: number): TaskCells {
  const { type } = column;
  const slice = column.slice(from, from + rows);
  const bytes = packedBytes(slice);
  if (bytes) {
    const values = new Uint8Array(borrow(rows), 0, rows);
    copyInto(values, bytes);
    return { values, packed: true };
  }
  const values = valuesIn(borrow(rows * allocate(type, 0).BYTES_PER_ELEMENT), type, rows);
  const given = column instanceof ImpliedColumn ? column.chunksIn(values, from) : slice.chunks;
  const areAlike = given.every(({ validity, dictionary }) => !validity && dictionary === given[0].dictionary);
  const chunks = areAlike ? given : [flatten(new Column(type, given))];
  const [{ values: first, validity, dictionary }] = chunks;
  const arrays = chunks.map((chunk) => chunk.values);
  if (first.buffer !== values.buffer) copyInto(values, arrays);
  // A view of a bitmap would take all of its buffer to the worker.
  return { values, validity: validity?.slice(), dictionary };
}
