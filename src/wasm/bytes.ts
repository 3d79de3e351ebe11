import type { Runtime } from './runtime.js';

const bytesOf = (array: ArrayBufferView): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/** The address of a copy of an array of any type, which lasts as a reservation does. */
export function placeBytes(runtime: Runtime, array: ArrayBufferView): number {
  const address = runtime.reserve(array.byteLength);
  runtime.u8.set(bytesOf(array), address);
  return address;
}

/** Fills an array of any type from scratch memory. */
export function readBytes(runtime: Runtime, address: number, array: ArrayBufferView): void {
  bytesOf(array).set(new Uint8Array(runtime.i32.buffer, address, array.byteLength));
}
