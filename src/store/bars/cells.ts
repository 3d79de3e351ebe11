import { borrow, doubles } from '../../data/buffers.js';
import { allocate, allValid, type Chunk, isMissing, setMissing } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { DictionaryBuilder } from '../../data/dictionary.js';
import { isWide } from '../../runtime/panel/times.js';
import type { StoredCell } from '../rows/cells.js';

/** A column's cells that can be written to. Floats are a Float64Array with NaN for missing, and the rest have null. */
export interface MutableCells {
  [index: number]: StoredCell;
  readonly length: number;
}

/** So many missing cells. */
export function blankCells(type: DataType, length: number): MutableCells {
  return type.kind === 'float' ? new Float64Array(length).fill(Number.NaN) : new Array(length).fill(null);
}

function floatsOf(given: readonly (number | null | undefined)[]): Float64Array {
  const floats = doubles(given.length);
  for (let row = 0; row < floats.length; row++) floats[row] = given[row] ?? Number.NaN;
  return floats;
}

/** The cells that some edits have for a column. What they leave out is missing. */
export function asCells(
  type: DataType,
  given: ArrayLike<StoredCell | undefined> | undefined,
  length: number,
): MutableCells {
  if (given instanceof Float64Array && type.kind === 'float') return given;
  if (!given?.length) return blankCells(type, length);
  return type.kind === 'float' ? floatsOf(given as (number | null)[]) : Array.from(given, (cell) => cell ?? null);
}

/** Several lists of cells in turn. Floats are in a borrowed buffer. */
export function concatCells(type: DataType, all: readonly MutableCells[], length: number): MutableCells {
  if (type.kind !== 'float') return (all as StoredCell[][]).flat();
  const cells = new Float64Array(borrow(8 * length), 0, length);
  let next = 0;
  for (const own of all) {
    cells.set(own as Float64Array, next);
    next += own.length;
  }
  return cells;
}

/** One cell of a stored chunk. */
export function cellIn(type: DataType, chunk: Chunk, row: number): StoredCell {
  if (type.kind !== 'float' && isMissing(chunk, row)) return null;
  const value = chunk.values[row];
  return chunk.dictionary?.[value as number] ?? (isWide(type) ? value : Number(value));
}

/** The same cells as a chunk. */
export function chunkOfCells(type: DataType, cells: MutableCells): Chunk {
  if (cells instanceof Float64Array) return { values: cells };
  const values = allocate(type, cells.length);
  const validity = allValid(cells.length);
  const texts = type.kind === 'string' ? new DictionaryBuilder() : undefined;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (cell === null) setMissing(validity, row);
    else
      values[row] = (texts?.codeOf(cell as string) ?? (values instanceof BigInt64Array ? BigInt(cell) : cell)) as never;
  }
  return { values, validity, dictionary: texts?.strings };
}

/** Copies `from[sources[i]]` to `to[i]`. */
export function gatherCells(from: MutableCells, sources: Int32Array, to: MutableCells): void {
  for (let i = 0; i < sources.length; i++) to[i] = from[sources[i]];
}

/** Copies `from[i]` to `to[targets[i]]`. */
export function scatterCells(from: MutableCells, targets: Int32Array, to: MutableCells): void {
  for (let i = 0; i < targets.length; i++) to[targets[i]] = from[i];
}
