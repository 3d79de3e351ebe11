// Node's Buffer can do two things that typed arrays cannot. Each is worth up to a tenth of a large query's time.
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

const isShared = ({ buffer }: SlotValues): boolean => buffer instanceof SharedArrayBuffer;

/** Copies an array to a position in another of its kind. `set` would take shared memory a word at a time. */
export function copyInto(target: SlotValues, at: number, source: SlotValues): void {
  const { byteLength, BYTES_PER_ELEMENT } = source;
  if (NodeBuffer && byteLength >= LEAST_BYTES && (isShared(source) || isShared(target))) {
    const pattern = new Uint8Array(source.buffer, source.byteOffset, byteLength);
    NodeBuffer.from(target.buffer, target.byteOffset + at * BYTES_PER_ELEMENT, byteLength).fill(pattern);
  } else target.set(source, at);
}
