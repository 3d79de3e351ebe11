import { integers } from '../../data/buffers.js';
import { COPY, COPY_BYTES } from '../../generated/bindings.js';
import type { Runtime } from '../../wasm/runtime.js';
import type { Tile } from '../program/tile.js';
import { type ByteView, type CopyDirection, copyBytes } from './copy-bytes.js';

/** Where the fragments of a column lie: each one's array, and its first row there if that is not the array's. */
export interface Places {
  readonly buffers: readonly number[];
  readonly offsets?: readonly number[];
}

/** A run of rows for each series and, within that, for each of `stride` fragments. Flat tables are the cheapest to send. */
export interface RunTable {
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly stride: number;
  /** The first fragment that counts, if the table has others before it. */
  readonly firstFragment?: number;
}

/**
 * A column that is spread over arrays. A series has its run in each fragment in turn, after `skips` rows that it lacks.
 * That is negative if the runs begin before the task's rows.
 */
export interface FragmentedColumn extends Places, RunTable {
  readonly skips?: Int32Array;
}

/** What a task can load: a column, or one value for each series. */
export type TaskInput = FragmentedColumn | { readonly each: Float64Array };

/** A task's arrays. With `ofBytes` they are all packed, and registers hold their bytes as they are. */
export interface TaskArrays {
  readonly arrays: readonly ByteView[];
  readonly ofBytes: boolean;
}

/**
 * Makes one of the copies that `listCopies` gave. Many short copies cost far less inside WebAssembly than across its
 * edge, so several runs go through `room`.
 */
function makeCopy(
  runtime: Runtime,
  copy: number,
  { buffers, offsets }: Places,
  arrays: readonly ByteView[],
  room: number,
  direction: CopyDirection,
): void {
  const { i32, u8 } = runtime;
  const fragment = i32[(copy + COPY.fragment) >>> 2];
  const runs = i32[(copy + COPY.runs) >>> 2];
  const count = i32[(copy + COPY.runCount) >>> 2];
  const array = arrays[buffers[fragment]];
  const at = array.width * ((offsets?.[fragment] ?? 0) + i32[(copy + COPY.row) >>> 2]);
  // Shared memory is copied a byte at a time, unless both sides are equally far from a word's edge.
  const address = count === 1 ? i32[runs >>> 2] >>> 0 : room + ((array.bytes.byteOffset + at) & 7);
  if (count > 1 && direction === 'out') runtime.kernel('copyRuns')(address, runs, count, false);
  copyBytes(array, at, u8, address, array.width * i32[(copy + COPY.rows) >>> 2], direction);
  if (count > 1 && direction === 'in') runtime.kernel('copyRuns')(address, runs, count, true);
}

/** The addresses of the first copy between a tile's rows of a column and `register`, and of the end of the last. */
function listCopies(
  runtime: Runtime,
  { buffers, starts, counts, stride, firstFragment = 0, skips }: FragmentedColumn,
  { first, from, starts: bounds }: Tile,
  register: number,
  width: number,
): { first: number; end: number } {
  const groups = bounds.length - 1;
  const most = Math.min(groups * buffers.length, bounds[groups]);
  const copies = runtime.reserve((COPY_BYTES + 8) * most);
  const placed = (table: Int32Array): number =>
    runtime.place(table.subarray(first * stride + firstFragment, (first + groups) * stride));
  const positions = runtime.place(skips?.subarray(first, first + groups) ?? integers(groups));
  // biome-ignore format: The arguments read best in their groups.
  const end = runtime.kernel('listCopies')(
    copies, copies + COPY_BYTES * most,
    placed(starts), placed(counts), stride, buffers.length, positions,
    runtime.place(bounds), groups, from, register, width,
  );
  return { first: copies, end: end >>> 0 };
}

/** Copies a tile's rows of a column into a register, or out of it. */
export function moveTile(
  runtime: Runtime,
  column: FragmentedColumn,
  { arrays, ofBytes }: TaskArrays,
  tile: Tile,
  register: number,
  direction: CopyDirection,
): void {
  if (column.buffers.length === 0) return;
  const { width } = arrays[column.buffers[0]];
  const rows = tile.starts[tile.starts.length - 1];
  const top = runtime.stackTop();
  const converts = width === 1 && !ofBytes;
  const values = converts ? runtime.reserve(rows) : register;
  const { first, end } = listCopies(runtime, column, tile, values, width);
  const room = runtime.reserve(width * rows);
  if (converts && direction === 'out' && first < end) runtime.kernel('pack')(values, register, rows);
  for (let copy = first; copy < end; copy += COPY_BYTES) makeCopy(runtime, copy, column, arrays, room, direction);
  if (converts && direction === 'in') runtime.kernel('unpack')(register, values, rows);
  runtime.release(top);
}
