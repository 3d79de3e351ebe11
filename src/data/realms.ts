// Test runners such as Jest run a program in another realm than Node's own modules, whose objects then fail instanceof.

const tagOf = (value: unknown): unknown => (value as { [Symbol.toStringTag]?: string } | null)?.[Symbol.toStringTag];

/** Whether a value is a Uint8Array or a Buffer, of any realm. */
export function isBytes(value: unknown): value is Uint8Array {
  return tagOf(value) === 'Uint8Array';
}

/** Whether threads share a buffer, of any realm. */
export function isShared(buffer: ArrayBufferLike): buffer is SharedArrayBuffer {
  return tagOf(buffer) === 'SharedArrayBuffer';
}

/** Plain data and typed arrays as they are or, if they are from another realm, as a copy in this one. */
export function inThisRealm<T>(data: T): T {
  if (typeof data !== 'object' || data === null || data instanceof Object) return data;
  if (ArrayBuffer.isView(data)) return new (Reflect.get(globalThis, tagOf(data) as string))(data);
  if (Array.isArray(data)) return Array.from(data, inThisRealm) as T;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, inThisRealm(value)])) as T;
}
