// V8 starts a full collection for every 64 MB of new ArrayBuffers. That costs as much as the program's whole heap does,
// which is often several times the work that filled them. It does not count SharedArrayBuffers. So in Node large columns
// are in those, which workers can also read and write in place, and the collector is told of them at a pace that suits
// the heap. It still owns them: none is reused or freed by hand.

import { IS_NODE } from '../wasm/bytes.js';
import { machineMemory } from './machine.js';

/** The bytes of new ArrayBuffers that start a full collection. */
const COLLECTED_EVERY = 2 ** 26;
const MOST_GARBAGE = 2 ** 30;
const LEAST_SHARED = 2 ** 16;
/** A weight takes one of the process's limited mappings, so small buffers share one. */
const LEAST_WEIGHT = 2 ** 22;
/** Asking for the heap's size costs as much as filling a small buffer, so the answer serves this long. */
const KNOWN_MS = 100;

/** Memory that the collector counts, and that costs none: a resizable buffer gets new pages, and these are never touched. */
function untouched(bytes: number): ArrayBuffer {
  return new ArrayBuffer(bytes, { maxByteLength: bytes });
}

function heapBytes(): number {
  try {
    return process.memoryUsage().heapUsed;
  } catch {
    // It opens a file, which fails where there is no /proc, or no descriptor to spare.
    return 0;
  }
}

let known = { discount: 1, at: 0 };

/** The bytes of shared buffers that count as one. As in V8's own heap, garbage may grow with the cost of collecting it. */
function discount(): number {
  if (Math.abs(Date.now() - known.at) > KNOWN_MS) {
    const garbage = Math.min(4 * heapBytes(), machineMemory() / 16, MOST_GARBAGE);
    known = { discount: Math.max(1, garbage / COLLECTED_EVERY), at: Date.now() };
  }
  return known.discount;
}

/** Stands for some buffers that came one after another, and lives as long as any of them. */
interface Weight {
  counted?: ArrayBuffer;
}

const weights = new WeakMap<SharedArrayBuffer, Weight>();
/** The weight that new buffers join, and the bytes that it is to count. */
let open: Weight = {};
let openBytes = 0;

/** Tells this thread's collector of a shared buffer that is new to it. Otherwise nothing would prompt it to free one. */
export function weigh(buffer: SharedArrayBuffer): void {
  weights.set(buffer, open);
  openBytes += Math.ceil(buffer.byteLength / discount());
  if (openBytes < LEAST_WEIGHT) return;
  open.counted = untouched(openBytes);
  open = {};
  openBytes = 0;
}

/** Starts a full collection on this thread, which lets go of the shared buffers that it has dropped. */
export function startCollection(): void {
  untouched(2 * COLLECTED_EVERY);
}

/** Whether full collections cost enough to be worth avoiding. If not, ordinary buffers are a little faster. */
export function isHeapLarge(): boolean {
  return IS_NODE && discount() >= 2;
}

/** Zeroed memory that is shared if it is large and the host is Node. It must be neither transferred nor given back. */
export function sharedBuffer(bytes: number): ArrayBuffer {
  if (!IS_NODE || bytes < LEAST_SHARED) return new ArrayBuffer(bytes);
  const buffer = new SharedArrayBuffer(bytes);
  weigh(buffer);
  return buffer as unknown as ArrayBuffer;
}

/** Zeroed memory for a column's cells, on the same terms. It is shared only to spare a large heap its collections. */
export function columnBuffer(bytes: number): ArrayBuffer {
  return bytes >= LEAST_SHARED && isHeapLarge() ? sharedBuffer(bytes) : new ArrayBuffer(bytes);
}
