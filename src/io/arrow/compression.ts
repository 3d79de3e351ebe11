// apache-arrow decompresses every column as it parses, and cannot wait for a decoder to load. So it is handed blanks,
// which it does not look into, and those of a column are replaced when that column is read.
import { CompressionType, compressionRegistry, type Data } from 'apache-arrow';
import type { Decompress } from '../decoding/zstd.js';
import { decodeLz4Frame } from './lz4-frame.js';

const CODECS = [CompressionType.LZ4_FRAME, CompressionType.ZSTD];

/** The compressed bytes that each blank stands for. */
export type Blanks = Map<ArrayBufferLike, { readonly codec: CompressionType; readonly frame: Uint8Array }>;

/** Runs synchronous parsing, and notes in `blanks` the buffers that it leaves compressed. */
export function leavingBlanks<T>(blanks: Blanks, parse: () => T): T {
  // There is one registry for the whole program, so the program's own codecs are put back afterwards.
  const before = CODECS.map((codec) => compressionRegistry.get(codec) ?? {});
  for (const codec of CODECS) {
    const decode = (frame: Uint8Array): Uint8Array => {
      const blank = new ArrayBuffer(8);
      blanks.set(blank, { codec, frame });
      return new Uint8Array(blank);
    };
    compressionRegistry.set(codec, { decode });
  }
  try {
    return parse();
  } finally {
    for (const [i, codec] of CODECS.entries()) compressionRegistry.set(codec, before[i]);
  }
}

/** The length of a frame's content, from the eight bytes before it. apache-arrow 21 writes the frame's own there. */
function statedLength({ buffer, byteOffset, length }: Uint8Array): number | undefined {
  const stated = Number(new DataView(buffer).getBigInt64(byteOffset - 8, true));
  return stated === length ? undefined : stated;
}

/** Puts their bytes in place of the blanks of some arrays and of their dictionaries. */
export async function fillBlanks(blanks: Blanks, arrays: readonly Data[]): Promise<void> {
  const all = new Set(arrays.flatMap((data) => [data, ...(data.dictionary?.data ?? [])]));
  const fill = (zstd?: Decompress): void => {
    const filled = (view?: Uint8Array): Uint8Array | undefined => {
      const blank = view && blanks.get(view.buffer);
      if (!blank) return view;
      const { codec, frame } = blank;
      return zstd && codec === CompressionType.ZSTD ? zstd(frame, statedLength(frame)) : decodeLz4Frame(frame);
    };
    for (const data of all) {
      const [values, valueOffsets, nullBitmap] = [data.values, data.valueOffsets, data.nullBitmap].map(filled);
      Object.assign(data, { values, valueOffsets, nullBitmap, variadicBuffers: data.variadicBuffers.map(filled) });
    }
  };
  for (const { codec } of blanks.values()) {
    if (codec === CompressionType.ZSTD) return (await import('../decoding/zstd.js')).withZstd(fill);
  }
  fill();
}
