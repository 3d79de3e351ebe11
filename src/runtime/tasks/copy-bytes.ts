import { isShared } from '../../data/realms.js';
import { asBytes } from '../../wasm/bytes.js';
import type { TaskArray } from './job.js';

const NodeBuffer = globalThis.process?.getBuiltinModule?.('node:buffer').Buffer;

/** Below this, a call into Node costs more than it saves. */
const LEAST_BYTES = 2048;

/** Into scratch memory, or out of it. */
export type CopyDirection = 'in' | 'out';

/** A task's array as its bytes. */
export interface ByteView {
  readonly bytes: Uint8Array;
  /** The bytes of one value. */
  readonly width: number;
  readonly isShared: boolean;
}

/** The bytes of an array. */
export function byteViewOf(array: TaskArray): ByteView {
  return { bytes: asBytes(array), width: array.BYTES_PER_ELEMENT, isShared: isShared(array.buffer) };
}

/**
 * Copies bytes between an array and scratch memory. `set` takes shared memory a word at a time, which costs up to a
 * tenth of a large query's time, so Node's `Buffer.fill` does it where there is one.
 */
export function copyBytes(
  { bytes, isShared }: ByteView,
  at: number,
  memory: Uint8Array,
  address: number,
  length: number,
  direction: CopyDirection,
): void {
  const source = direction === 'in' ? bytes.subarray(at, at + length) : memory.subarray(address, address + length);
  const [target, to] = direction === 'in' ? [memory, address] : [bytes, at];
  if (NodeBuffer && isShared && length >= LEAST_BYTES) NodeBuffer.prototype.fill.call(target, source, to, to + length);
  else target.set(source, to);
}
