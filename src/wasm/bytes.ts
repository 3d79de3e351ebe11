import type { Runtime } from './runtime.js';

/** A view of an array's bytes. */
export function asBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The address of a copy of an array of any type, which lasts as a reservation does. */
export function placeBytes(runtime: Runtime, array: ArrayBufferView): number {
  const address = runtime.reserve(array.byteLength);
  runtime.u8.set(asBytes(array), address);
  return address;
}

/** Fills an array of any type from scratch memory. */
export function readBytes(runtime: Runtime, address: number, array: ArrayBufferView): void {
  asBytes(array).set(new Uint8Array(runtime.i32.buffer, address, array.byteLength));
}
