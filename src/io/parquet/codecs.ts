import type { CompressionCodec } from 'hyparquet';
import { decompressPage } from 'hyparquet/src/datapage.js';

/** Undoes a column's compression, given the length that the bytes had before it. */
export type Expand = (stored: Uint8Array, length: number) => Uint8Array;

/** Runs synchronous work with a codec. Loading one compiles WebAssembly, so it waits until a column needs it. */
export async function withCodec<T>(codec: CompressionCodec, work: (expand: Expand) => T): Promise<T> {
  if (codec === 'ZSTD') return (await import('../decoding/zstd.js')).withZstd(work);
  const { compressors } = codec === 'UNCOMPRESSED' ? { compressors: {} } : await import('hyparquet-compressors');
  return work((stored, length) => decompressPage(stored, length, codec, compressors));
}
