// Strings live on the JavaScript heap, which is much smaller than memory and ends the process when it is full.

import { QuantframeError } from '../errors/error.js';

/** A string's header, and the places that list it. */
const STRING_OVERHEAD = 32;
/** So little text fits in any heap, and the runtime need not be asked. */
const SMALL_BYTES = 2 ** 22;
const WIDE_CHARACTER = /[\u0100-\uffff]/;

/** The most UTF-16 units that a function may lengthen a text to, since nested calls can double it at each level. */
export const MAX_TEXT = 10_000_000;

let heapBytes: number | undefined;
const measured = new WeakMap<readonly string[], { count: number; bytes: number }>();

/** About how much memory a string takes. Engines keep Latin-1 text in a byte for each character. */
export function bytesOfString(text: string): number {
  // The test costs more than short text could be wrong by.
  return STRING_OVERHEAD + (text.length > STRING_OVERHEAD && WIDE_CHARACTER.test(text) ? 2 : 1) * text.length;
}

/** About how much memory a dictionary takes. Each string is measured once, even if the dictionary grows. */
export function bytesOfDictionary(dictionary: readonly string[]): number {
  const size = measured.get(dictionary) ?? { count: 0, bytes: 0 };
  measured.set(dictionary, size);
  while (size.count < dictionary.length) size.bytes += bytesOfString(dictionary[size.count++]);
  return size.bytes;
}

/** Some hosts have node:v8 only in name, and throw. */
function heapLimit(): number | undefined {
  try {
    return globalThis.process?.getBuiltinModule?.('node:v8').getHeapStatistics().heap_size_limit;
  } catch {
    return undefined;
  }
}

/** Whether `bytes` of text leave half of the heap free. Browsers do not tell its size, and allow about 4 GiB. */
export function fitsHeap(bytes: number): boolean {
  if (bytes <= SMALL_BYTES) return true;
  heapBytes ??= heapLimit() || 2 ** 32;
  return bytes <= heapBytes / 2;
}

/** Refuses a function's result that is too long. `most` is for one that may give back a long text as it was. */
export function checkTextLength(name: string, length: number, most = MAX_TEXT): void {
  if (length <= most) return;
  throw new QuantframeError('TOO_LARGE', `A result of ${name} has at most ${most.toLocaleString('en-US')} characters.`);
}

/** Refuses more text than `fitsHeap` allows. */
export function checkTextBytes(subject: string, bytes: number): void {
  if (fitsHeap(bytes)) return;
  const problem = `${subject} would hold at least ${Math.round(bytes / 1e6)} MB of text, which is over half of the JavaScript heap.`;
  const remedy = 'Keep fewer rows or shorter text, or give Node a larger heap with --max-old-space-size.';
  throw new QuantframeError('TOO_LARGE', `${problem} ${remedy}`);
}
