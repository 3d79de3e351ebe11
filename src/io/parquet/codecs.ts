import type { CompressionCodec, Compressors } from 'hyparquet';
import { decompressPage } from 'hyparquet/src/datapage.js';

/** Undoes a column's compression, given the length that the bytes had before it. */
export type Expand = (stored: Uint8Array, length: number) => Uint8Array;

/** Runs synchronous work with a codec. Loading one compiles WebAssembly, so it waits until a column needs it. */
export async function withCodec<T>(codec: CompressionCodec, work: (expand: Expand) => T): Promise<T> {
  const using = (compressors?: Compressors): T =>
    work((stored, length) => decompressPage(stored, length, codec, compressors));
  if (codec === 'UNCOMPRESSED') return using();
  if (codec !== 'ZSTD') return using((await import('hyparquet-compressors')).compressors);
  const { withZstd } = await import('../decoding/zstd.js');
  return withZstd((decompress) =>
    work((stored, length) => {
      const page = new Uint8Array(length);
      decompress(stored, page);
      return page;
    }),
  );
}
