// apache-arrow decompresses every column as it parses, and cannot wait for a decoder to load. So it is handed blank
// buffers of the right lengths, which it does not look into, and those of a column are filled when that is read.
import { CompressionType, compressionRegistry, type Data } from 'apache-arrow';
import type { Decompress } from '../decoding/zstd.js';
import { decodeLz4Frame } from './lz4-frame.js';

const CODECS = [CompressionType.LZ4_FRAME, CompressionType.ZSTD];

/** What belongs in each buffer that is still blank. */
export type Blanks = Map<ArrayBufferLike, { readonly codec: CompressionType; readonly frame: Uint8Array }>;

/** Runs synchronous parsing, and notes in `blanks` the buffers that it leaves to be filled. */
export function leavingBlanks<T>(blanks: Blanks, parse: () => T): T {
  // There is one registry for the whole program, so the program's own codecs are put back afterwards.
  const before = CODECS.map((codec) => compressionRegistry.get(codec) ?? {});
  for (const codec of CODECS) {
    const decode = (frame: Uint8Array): Uint8Array => {
      // The format puts the length in the eight bytes before the frame.
      const blank = new Uint8Array(Number(new DataView(frame.buffer).getBigInt64(frame.byteOffset - 8, true)));
      if (blank.length > 0) blanks.set(blank.buffer, { codec, frame });
      return blank;
    };
    compressionRegistry.set(codec, { decode });
  }
  try {
    return parse();
  } finally {
    for (const [i, codec] of CODECS.entries()) compressionRegistry.set(codec, before[i]);
  }
}

function buffersOf({ values, valueOffsets, nullBitmap, variadicBuffers, dictionary }: Data): ArrayBufferLike[] {
  const own = [values, valueOffsets, nullBitmap, ...variadicBuffers].flatMap((view) => view?.buffer ?? []);
  return [...own, ...(dictionary?.data.flatMap(buffersOf) ?? [])];
}

/** Decompresses whatever is still blank in some arrays and their dictionaries. */
export async function fillBlanks(blanks: Blanks, arrays: readonly Data[]): Promise<void> {
  const buffers = arrays.flatMap(buffersOf);
  const fill = (codec: CompressionType, decompress: Decompress): void => {
    for (const buffer of buffers) {
      const blank = blanks.get(buffer);
      if (blank?.codec !== codec) continue;
      decompress(blank.frame, new Uint8Array(buffer));
      blanks.delete(buffer);
    }
  };
  fill(CompressionType.LZ4_FRAME, decodeLz4Frame);
  if (!buffers.some((buffer) => blanks.has(buffer))) return;
  const { withZstd } = await import('../decoding/zstd.js');
  await withZstd((decompress) => fill(CompressionType.ZSTD, decompress));
}
