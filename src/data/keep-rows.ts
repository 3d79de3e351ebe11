import { placeBytes, readBytes } from '../wasm/bytes.js';
import type { Runtime } from '../wasm/runtime.js';
import { listRows } from '../wasm/tables.js';
import { uninitialized } from './buffers.js';
import type { Chunk, Values } from './chunk.js';
import { sharedBuffer } from './column-buffers.js';
import { arrayFor, gatherKernelOf, pick, suitsKernel, takeValidity } from './take.js';

/** How many flags are true, and those rows of some chunks. Nothing is copied if that is all rows, or none. */
export interface KeptRows {
  readonly count: number;
  readonly copies?: readonly Chunk[];
}

/** Flags as bytes, of which only those that are true are positive. */
function bytesOf({ values, validity }: Chunk): Values {
  if (!validity) return values;
  const bytes = new Uint8Array(values as Uint8Array);
  for (let row = 0; row < bytes.length; row++) bytes[row] *= (validity[row >>> 3] >>> (row & 7)) & 1;
  return bytes;
}

/** The rows of a slice of flags that are true. */
export function trueRowsOf(flags: Chunk): Int32Array {
  return listRows('trueRows', { reads: [bytesOf(flags)] }, flags.values.length);
}

/**
 * Filters chunks that are as long as the flags, and are asked for only if they must be copied. Unlike `take`, it leaves
 * the list of rows in scratch memory for all of them, and since the rows ascend, it closes up each one's cells in place.
 */
export function keepRows(runtime: Runtime, flags: Chunk, chunks: () => Chunk[], inSharedMemory: boolean): KeptRows {
  const { length } = flags.values;
  return runtime.scoped(() => {
    const list = runtime.reserve(4 * length);
    const count = runtime.scoped(() => runtime.kernel('trueRows')(placeBytes(runtime, bytesOf(flags)), list, length));
    if (count === 0 || count === length) return { count };
    const rows = (): Int32Array => runtime.i32.subarray(list / 4, list / 4 + count);
    const keptCells = (values: Values): Values => {
      const kept = arrayFor(values, count, inSharedMemory ? sharedBuffer : uninitialized);
      if (!suitsKernel(values, count)) return pick(values, rows(), kept);
      const cells = placeBytes(runtime, values);
      runtime.kernel(gatherKernelOf(values))(cells, list, cells, count);
      readBytes(runtime, cells, kept);
      return kept;
    };
    const copies = chunks().map(({ values, validity, dictionary }) => ({
      values: runtime.scoped(() => keptCells(values)),
      validity: validity && takeValidity(runtime, validity, rows().slice()),
      dictionary,
    }));
    return { count, copies };
  });
}
