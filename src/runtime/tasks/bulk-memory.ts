// Node's Buffer can do two things that typed arrays cannot. Each is worth up to a tenth of a large query's time.
import { asBytes } from '../../wasm/bytes.js';
import type { SlotValues } from './job.js';

const NodeBuffer = globalThis.process?.getBuiltinModule?.('node:buffer').Buffer;

/** Below this, a call into Node costs more than it saves. */
const LEAST_BYTES = 2048;

/** Doubles or bytes that need not start as zeros, because the caller overwrites all that it will show. */
export function blank(length: number, packed?: boolean): Float64Array | Uint8Array {
  const Kind = packed ? Uint8Array : Float64Array;
  const bytes = length * Kind.BYTES_PER_ELEMENT;
  return NodeBuffer && bytes >= 8 * LEAST_BYTES ? new Kind(NodeBuffer.allocUnsafeSlow(bytes).buffer) : new Kind(length);
}

/** An array of a task as its bytes. */
export interface Bytes {
  readonly bytes: Uint8Array;
  /** The bytes of one value. */
  readonly width: number;
  readonly isShared: boolean;
}

/** The bytes of an array. */
export function bytesOf(array: SlotValues): Bytes {
  return { bytes: asBytes(array), width: array.BYTES_PER_ELEMENT, isShared: !(array.buffer instanceof ArrayBuffer) };
}

/** Copies bytes from a place in an array to scratch memory, or back. `set` would take shared ones a word at a time. */
export function copyBytes(
  { bytes, isShared }: Bytes,
  at: number,
  memory: Uint8Array,
  address: number,
  length: number,
  inwards: boolean,
): void {
  const source = inwards ? bytes.subarray(at, at + length) : memory.subarray(address, address + length);
  const [target, to] = inwards ? [memory, address] : [bytes, at];
  if (NodeBuffer && isShared && length >= LEAST_BYTES) NodeBuffer.prototype.fill.call(target, source, to, to + length);
  else target.set(source, to);
}
