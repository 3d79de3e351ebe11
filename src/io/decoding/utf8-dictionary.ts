import { DictionaryBuilder } from '../../data/dictionary.js';
import { viewOf } from '../input/source.js';
import { Unrepresentable } from './problems.js';

const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
/** Unknown to whoever made the file, so that no choice of strings can crowd one slot. */
const SEED = (Math.random() * 2 ** 32) | 0;

function textOf(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new Unrepresentable('bytes that are not UTF-8 text');
  }
}

function doubled(array: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * array.length);
  larger.set(array);
  return larger;
}

function hashOf(bytes: DataView, start: number, end: number): number {
  let hash = SEED;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ bytes.getUint8(i), 0x9e3779b1) ^ (hash >>> 15);
  return hash;
}

/** Gives each distinct run of UTF-8 bytes a code, and makes a string only of those that are new. */
export class Utf8Dictionary {
  /** It holds the strings, and refuses more of them than memory can. */
  readonly #dictionary = new DictionaryBuilder();
  readonly strings: readonly string[] = this.#dictionary.strings;
  #bytes = new Uint8Array(256);
  #view = viewOf(this.#bytes);
  /** Where each code's bytes begin, and then where the last ones end. */
  #starts = new Int32Array(64);
  /** The code that last came after each code. Ids come in runs or in cycles, so it is nearly always right. */
  #followers = new Int32Array(64);
  /** Open addressing, holding codes plus one. */
  #slots = new Int32Array(128);
  #last = 0;

  /** The code of the bytes from `start` up to `end`. */
  codeOf(bytes: DataView, start: number, end: number): number {
    const guess = this.#followers[this.#last];
    if (this.strings.length > 0 && this.#holds(guess, bytes, start, end)) return (this.#last = guess);
    const slot = this.#slotOf(bytes, start, end);
    const code = this.#slots[slot] > 0 ? this.#slots[slot] - 1 : this.#add(slot, bytes, start, end);
    return (this.#last = this.#followers[this.#last] = code);
  }

  #holds(code: number, bytes: DataView, start: number, end: number): boolean {
    const own = this.#view;
    const shift = this.#starts[code] - start;
    if (this.#starts[code + 1] !== end + shift) return false;
    if (end - start < 4) {
      for (let i = start; i < end; i++) if (bytes.getUint8(i) !== own.getUint8(i + shift)) return false;
      return true;
    }
    for (let i = start; i < end - 4; i += 4)
      if (bytes.getInt32(i, true) !== own.getInt32(i + shift, true)) return false;
    return bytes.getInt32(end - 4, true) === own.getInt32(end - 4 + shift, true);
  }

  #slotOf(bytes: DataView, start: number, end: number): number {
    const slots = this.#slots;
    let slot = hashOf(bytes, start, end) >>> (Math.clz32(slots.length) + 1);
    while (slots[slot] > 0 && !this.#holds(slots[slot] - 1, bytes, start, end)) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  #add(slot: number, bytes: DataView, start: number, end: number): number {
    if (end < start) throw new RangeError('a string ends before it starts');
    const code = this.strings.length;
    const [from, to] = [this.#starts[code], this.#starts[code] + end - start];
    if (to > this.#bytes.length) {
      const old = this.#bytes;
      (this.#bytes = new Uint8Array(2 * to)).set(old);
      this.#view = viewOf(this.#bytes);
    }
    for (let i = from; i < to; i++) this.#bytes[i] = bytes.getUint8(start + i - from);
    this.#dictionary.add(textOf(this.#bytes.subarray(from, to)));
    this.#starts[code + 1] = to;
    this.#slots[slot] = code + 1;
    if (code + 2 === this.#starts.length) this.#grow();
    return code;
  }

  #grow(): void {
    const starts = (this.#starts = doubled(this.#starts));
    this.#followers = doubled(this.#followers);
    this.#slots = new Int32Array(2 * starts.length);
    for (let code = 0; code < this.strings.length; code++) {
      this.#slots[this.#slotOf(this.#view, starts[code], starts[code + 1])] = code + 1;
    }
  }
}
