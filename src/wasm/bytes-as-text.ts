/** Undoes `textOf` in scripts/generate.mjs: # is -3, and } or ~ adds 90 or 180 to the character after it. */
export function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(text);
  let count = 0;
  for (let i = 0, { length } = bytes; i < length; i++) {
    const code = bytes[i];
    bytes[count++] = (code > 124 ? 90 * (code - 124) + bytes[++i] : code) - 38;
  }
  return bytes.subarray(0, count);
}
