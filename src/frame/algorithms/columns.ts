import { allocate, allValid, type Chunk, isMissing, setMissing, sliceChunk } from '../../column/chunk.js';
import { firstRows, jointCodes } from '../../column/codes.js';
import { Column } from '../../column/column.js';
import type { DataType } from '../../column/data-type.js';
import { DictionaryBuilder } from '../../column/dictionary.js';
import { flatten } from '../../column/flatten.js';
import { take, takeIntegers } from '../../column/take.js';
import { inSlices, ready, SLICE_ROWS, type Work } from '../../column/work.js';

/** A cell as its column stores it, except that text is itself. Null and NaN are missing. */
export type Stored = number | bigint | string | boolean | null;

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

/** The columns of one type, end to end. */
export function concat(...columns: readonly Column[]): Column {
  return new Column(
    columns[0].type,
    columns.flatMap(({ chunks }) => chunks),
  );
}

/** The same column in one chunk, for taking rows from it many times. */
export function flattened(column: Column): Column {
  return new Column(column.type, [flatten(column)]);
}

/** Each column as one chunk. */
export function* flattenAll(columns: readonly Column[]): Work<Chunk[]> {
  const chunks: Chunk[] = [];
  for (const column of columns) {
    if (column.length > SLICE_ROWS) yield;
    chunks.push(flatten(column));
  }
  return chunks;
}

/** A chunk with one computed cell for each row. */
export function* buildChunk(type: DataType, rows: number, cellAt: (row: number) => Stored): Work<Chunk> {
  const [values, dictionary] = [allocate(type, rows), new DictionaryBuilder()];
  let validity: Uint8Array | undefined;
  yield* inSlices(rows, (from, to) => {
    for (let row = from; row < to; row++) {
      const cell = cellAt(row);
      if (typeof cell === 'string') values[row] = dictionary.codeOf(cell);
      else if (cell !== null && !Number.isNaN(cell)) values[row] = cell as number;
      else if (type.kind === 'float') values[row] = Number.NaN;
      else setMissing((validity ??= allValid(rows)), row);
    }
  });
  return { values, validity, dictionary: type.kind === 'string' ? dictionary.strings : undefined };
}

/** Calls `map` once for each distinct combination of cells. A row with any missing cell is missing. */
export function* mapDistinct(
  columns: readonly Column[],
  type: DataType,
  map: (...cells: never[]) => Stored,
): Work<Column> {
  const chunks = yield* flattenAll(columns);
  const coded = yield* jointCodes(chunks, columns[0].length);
  const [firsts, places] = [yield* firstRows(coded), new Int32Array(coded.count)];
  const results = yield* buildChunk(type, firsts.length, (place) => {
    const row = firsts[place];
    places[coded.codes[row]] = place;
    if (chunks.some((chunk) => isMissing(chunk, row))) return null;
    return map(
      ...(chunks.map(({ values, dictionary }) => dictionary?.[values[row] as number] ?? values[row]) as never[]),
    );
  });
  const mapped: Chunk[] = [];
  yield* inSlices(coded.codes.length, (from, to) =>
    mapped.push(take(results, takeIntegers(places, coded.codes.subarray(from, to)), true)),
  );
  return new Column(type, mapped);
}

/** The same cells without a dictionary that dwarfs them, as a slice's can, so that later work need not go through it. */
export function compacted(column: Column): Work<Column> {
  const isBloated = column.chunks.some(({ dictionary }) => dictionary && dictionary.length > 2 * column.length + 64);
  return isBloated ? mapDistinct([column], column.type, (text: string) => text) : ready(column);
}

/** The first cell of a column, `rows` times over. The chunks share their storage. */
export function repeat(cell: Column, rows: number): Column {
  const full = take(flatten(cell), new Int32Array(Math.min(rows, SLICE_ROWS)), true);
  const chunks: Chunk[] = [];
  for (let left = rows; left > 0; left -= SLICE_ROWS) chunks.push(sliceChunk(full, 0, Math.min(left, SLICE_ROWS)));
  return new Column(cell.type, chunks);
}
