/** The bytes of a binary that the build has inlined as lower-case hexadecimal, which gzips a fifth smaller than base64. */
export function fromHex(text: string): Uint8Array<ArrayBuffer> {
  const digits = new TextEncoder().encode(text);
  const bytes = new Uint8Array(digits.length / 2);
  // '0' to '9' are 48 to 57, and 'a' to 'f' are 97 to 102, so modulo 39 they run from 9 to 24.
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * ((digits[2 * i] % 39) - 9) + (digits[2 * i + 1] % 39) - 9;
  return bytes;
}
