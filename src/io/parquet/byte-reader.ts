import { viewOf } from '../input/source.js';

/** Reads bytes from the front. Reading past their end throws. */
export class ByteReader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** How many bytes are still unread. */
  get left(): number {
    return this.#bytes.length - this.#at;
  }

  /** A view of the next bytes, by default of all that are left. */
  take(length = this.left): Uint8Array {
    if (!(length >= 0 && length <= this.left)) throw new RangeError('a page ends early');
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  /** A view of all that is left, which stays unread. */
  peek(): Uint8Array {
    return this.#bytes.subarray(this.#at);
  }

  byte(): number {
    if (this.left === 0) throw new RangeError('a page ends early');
    return this.#bytes[this.#at++];
  }

  /** The bytes that follow a length of 32 bits. */
  prefixed(): Uint8Array {
    return this.take(viewOf(this.take(4)).getUint32(0, true));
  }

  /** An unsigned LEB128 integer, which is exact up to 2^53. */
  varint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** A signed one, in the zigzag encoding. */
  zigzag(): number {
    const value = this.varint();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }
}
