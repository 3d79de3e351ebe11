import type { CompressionCodec } from 'hyparquet';
import { ByteReader } from './byte-reader.js';

/** Undoes a column's compression, given the length that the bytes had before it. */
export type Decompress = (stored: Uint8Array, length: number) => Uint8Array;

/** Runs synchronous work with a codec. Loading one compiles WebAssembly, so it waits until a column needs it. */
export async function withCodec<T>(codec: CompressionCodec, work: (decompress: Decompress) => T): Promise<T> {
  if (codec === 'UNCOMPRESSED') return work((stored) => stored);
  if (codec === 'ZSTD') return (await import('../decoding/zstd.js')).withZstd(work);
  const decompress = (await import('hyparquet-compressors')).compressors[codec];
  if (!decompress) throw new Error(`it is compressed with ${codec}, which cannot be read`);
  return work((stored, length) => {
    // The Snappy decoder would make up a shortfall with bytes of an earlier page.
    if (codec === 'SNAPPY' && new ByteReader(stored).varint() !== length)
      throw new RangeError('a page has the wrong length');
    return decompress(stored, length);
  });
}
