// Every way of getting memory other than `new Float64Array(n)`. Each avoids one cost of a plain allocation: zeroing,
// the page faults of memory that is new to the process, or the fixed price of an ArrayBuffer.

import { isShared } from './realms.js';

const NodeBuffer = globalThis.process?.getBuiltinModule?.('node:buffer').Buffer;

/** Below this, a plain allocation costs less than avoiding one. */
const LARGE_BYTES = 8192;
/** The most that idle buffers may take, and separately the most that all shared buffers may. */
const MOST_BYTES = 2 ** 30;
/** How long idle buffers are kept for the next query. */
const KEEP_MS = 2000;
const SMALL_BYTES = 2048;
const SLAB_BYTES = 16_384;

/** A new buffer with arbitrary contents, for a caller that overwrites all that it will show. */
export function uninitialized(bytes: number): ArrayBuffer {
  return NodeBuffer && bytes >= 2 * LARGE_BYTES ? NodeBuffer.allocUnsafeSlow(bytes).buffer : new ArrayBuffer(bytes);
}

/** Idle buffers by size. Shared ones are here only to keep them alive: `idleShared` lends them. */
const idle = new Map<number | 'shared', ArrayBufferLike[]>();
let idleBytes = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

// A shared buffer puts no pressure on the collector, so a dropped one can linger. Hence an idle one is held weakly and
// lent for as long as it exists, and all of them count against a limit until they are collected.
let idleShared: WeakRef<SharedArrayBuffer>[] = [];
let sharedBytes = 0;
const collected = /* @__PURE__ */ new FinalizationRegistry<number>((freed) => (sharedBytes -= freed));

function dropIdle(): void {
  idle.clear();
  idleBytes = 0;
}

/** A buffer of at least this size, with arbitrary contents. Used memory fills several times as fast as new memory. */
export function borrow(bytes: number): ArrayBuffer {
  // Sixteen sizes for each power of two, so that a growing table can still reuse its buffers.
  const step = bytes < LARGE_BYTES ? 8 : 2 ** (Math.floor(Math.log2(bytes)) - 4);
  const size = Math.ceil(bytes / step) * step;
  const buffer = idle.get(size)?.pop() as ArrayBuffer | undefined;
  idleBytes -= buffer?.byteLength ?? 0;
  return buffer ?? uninitialized(size);
}

/** The same in memory that threads share, if the host has any and the limit allows. */
export function borrowShared(bytes: number): SharedArrayBuffer | undefined {
  if (typeof SharedArrayBuffer === 'undefined' || globalThis.crossOriginIsolated === false) return undefined;
  const fitting = idleShared.flatMap((held) => held.deref() ?? []).filter(({ byteLength }) => byteLength >= bytes);
  const [smallest] = fitting.sort((a, b) => a.byteLength - b.byteLength);
  idleShared = idleShared.filter((held) => held.deref() && held.deref() !== smallest);
  // Pages that are never touched cost nothing, and the room lets a table grow.
  const size = Math.ceil(1.25 * bytes);
  if (smallest || sharedBytes + size > MOST_BYTES) return smallest;
  const buffer = new SharedArrayBuffer(size);
  collected.register(buffer, size);
  sharedBytes += size;
  return buffer;
}

/** Takes back the buffers of arrays that nothing will use again. */
export function giveBack(arrays: readonly ArrayBufferView[]): void {
  for (const buffer of new Set(arrays.map((array) => array.buffer))) {
    const size = buffer.byteLength;
    if (isShared(buffer)) {
      idleShared.push(new WeakRef(buffer));
      idle.set('shared', [buffer]);
    } else if (size >= LARGE_BYTES && idleBytes + size <= MOST_BYTES) {
      if (!idle.has(size)) idle.set(size, []);
      idle.get(size)?.push(buffer);
      idleBytes += size;
    }
  }
  if (idle.size === 0 || arrays.length === 0) return;
  clearTimeout(timer);
  timer = setTimeout(dropIdle, KEEP_MS);
  timer.unref?.();
}

// A typed array with a buffer of its own takes ten times as long to make as a view, and a change to a frame needs a
// dozen. So small ones are cut from a slab, as Node's Buffers are. None may reach a user, or be transferred.
let slab = new ArrayBuffer(SLAB_BYTES);
let slabUsed = 0;

function fromSlab<Values extends Int32Array | Float64Array>(
  Type: { new (length: number): Values; new (buffer: ArrayBuffer, at: number, length: number): Values },
  bytes: number,
  length: number,
): Values {
  if (bytes > SMALL_BYTES) return new Type(length);
  if (slabUsed + bytes > SLAB_BYTES) {
    slab = new ArrayBuffer(SLAB_BYTES);
    slabUsed = 0;
  }
  const array = new Type(slab, slabUsed, length);
  slabUsed += 8 * Math.ceil(bytes / 8);
  return array;
}

/** Zeros, or a copy of `values`, for internal use only: the array may share its buffer with others. */
export function integers(length: number, values?: ArrayLike<number>): Int32Array {
  const array = fromSlab<Int32Array>(Int32Array, 4 * length, length);
  if (values) array.set(values);
  return array;
}

/** The same for doubles. */
export function doubles(length: number, values?: ArrayLike<number>): Float64Array {
  const array = fromSlab<Float64Array>(Float64Array, 8 * length, length);
  if (values) array.set(values);
  return array;
}
