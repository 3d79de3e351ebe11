import { asBytes, setBytes } from '../../wasm/bytes.js';
import type { TaskArray } from './job.js';

/** Into scratch memory, or out of it. */
export type CopyDirection = 'in' | 'out';

/** A task's array as its bytes. */
export interface ByteView {
  readonly bytes: Uint8Array;
  /** The bytes of one value. */
  readonly width: number;
}

/** The bytes of an array. */
export function byteViewOf(array: TaskArray): ByteView {
  return { bytes: asBytes(array), width: array.BYTES_PER_ELEMENT };
}

/** Copies bytes between an array and scratch memory. */
export function copyBytes(
  { bytes }: ByteView,
  at: number,
  memory: Uint8Array,
  address: number,
  length: number,
  direction: CopyDirection,
): void {
  if (direction === 'in') setBytes(memory, bytes.subarray(at, at + length), address);
  else setBytes(bytes, memory.subarray(address, address + length), at);
}
