import { snappyCompressor } from 'hysnappy';
import type { Runtime } from '../../../wasm/runtime.js';
import { checksumOf, ENCODINGS } from '../page-header.js';
import { encodeStruct } from './thrift.js';

const DATA_PAGE = 0;
const DICTIONARY_PAGE = 2;
const RLE = ENCODINGS.indexOf('RLE');

/** What a page holds. A data page's count includes its nulls. */
export interface PageContent {
  readonly kind: 'dictionary' | 'PLAIN' | 'RLE_DICTIONARY';
  readonly count: number;
  readonly bytes: Uint8Array;
}

/** A page with its header, and how many bytes its compression saved. */
export interface EncodedPage {
  readonly bytes: Uint8Array;
  readonly saved: number;
}

let compress: ((bytes: Uint8Array) => Uint8Array) | undefined;

/** Whether Snappy can be used. Its library compiles WebAssembly, which some hosts forbid. */
export function canCompress(): boolean {
  try {
    compress ??= snappyCompressor();
    return true;
  } catch {
    return false;
  }
}

/** A page with a checksum. Its content may be a view of scratch memory. */
export function encodePage(runtime: Runtime, { kind, count, bytes }: PageContent, isCompressed: boolean): EncodedPage {
  const size = bytes.length;
  const stored = isCompressed ? (compress ??= snappyCompressor())(bytes) : bytes.slice();
  const header = encodeStruct({
    1: kind === 'dictionary' ? DICTIONARY_PAGE : DATA_PAGE,
    2: size,
    3: stored.length,
    4: checksumOf(runtime, stored),
    5: kind === 'dictionary' ? undefined : { 1: count, 2: ENCODINGS.indexOf(kind), 3: RLE, 4: RLE },
    7: kind === 'dictionary' ? { 1: count, 2: ENCODINGS.indexOf('PLAIN') } : undefined,
  });
  return { bytes: concatBytes([header, stored]), saved: size - stored.length };
}

/** Some arrays of bytes as one. */
export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) whole.set(part, (at += part.length) - part.length);
  return whole;
}
