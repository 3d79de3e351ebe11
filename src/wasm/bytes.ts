import type { Runtime } from './runtime.js';

/** Whether this is Node itself. Other hosts imitate its modules, but not their speed. Node 20 has no `navigator`. */
export const IS_NODE =
  globalThis.process?.getBuiltinModule !== undefined && /^Node/.test(globalThis.navigator?.userAgent ?? 'Node');

const NodeBuffer = IS_NODE ? process.getBuiltinModule('node:buffer').Buffer : undefined;

/** Below this, a call into Node costs more than it saves. */
const LEAST_FILLED = 2048;

/** A view of an array's bytes. */
export function asBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/**
 * Does what `target.set(source, at)` does, for arrays that do not overlap. That takes shared memory a word at a time, or
 * a byte at a time if the two are not aligned alike. Node's `Buffer.fill` copies all memory at full speed.
 */
export function setBytes(target: Uint8Array, source: Uint8Array, at = 0): void {
  const { length } = source;
  if (NodeBuffer && length >= LEAST_FILLED) NodeBuffer.prototype.fill.call(target, source, at, at + length);
  else target.set(source, at);
}

/** The address of a copy of an array of any type, which lasts as a reservation does. */
export function placeBytes(runtime: Runtime, array: ArrayBufferView): number {
  const address = runtime.reserve(array.byteLength);
  setBytes(runtime.u8, asBytes(array), address);
  return address;
}

/** Fills an array of any type from scratch memory. */
export function readBytes(runtime: Runtime, address: number, array: ArrayBufferView): void {
  setBytes(asBytes(array), new Uint8Array(runtime.i32.buffer, address, array.byteLength));
}
