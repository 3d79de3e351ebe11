// The package is a thin build of the reference decoder. Of the better known ones, zstddec fetches a data: URL and
// numcodecs generates code, both of which a strict Content Security Policy forbids, and fzstd is 3.5 times slower.
import { ZstdDecoder } from '@tootallnate/zstd-wasm';
import { zstdBinary } from '../../generated/zstd-binary.js';
import { fromHex } from '../../wasm/hex.js';

/** The content of some compressed bytes, which must be `length` long if that is given. */
export type Decompress = (compressed: Uint8Array, length?: number) => Uint8Array;

/** A whole frame of one byte (RFC 8878). The decoder takes a stream, and gives that byte only between frames. */
const PROBE = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 1, 9, 0, 0, 0);

let binary: Uint8Array<ArrayBuffer> | undefined;
let idle: ZstdDecoder | undefined;

/** With the length known, the content is copied once, and never grows past it. */
function decodeUpTo(decoder: ZstdDecoder, compressed: Uint8Array, length: number): Uint8Array {
  const content = new Uint8Array(length);
  let filled = 0;
  decoder.push(compressed, (piece) => {
    if (filled + piece.length > length) throw new RangeError('a Zstandard frame is longer than is stated');
    content.set(piece, filled);
    filled += piece.length;
  });
  return content.subarray(0, filled);
}

/** Runs synchronous work that decompresses Zstandard. Only a decoder that met no damage is used again. */
export async function withZstd<T>(work: (decompress: Decompress) => T): Promise<T> {
  const decoder = idle ?? (await ZstdDecoder.create((binary ??= fromHex(zstdBinary))));
  idle = undefined;
  const result = work((compressed, length) => {
    const content = length === undefined ? decoder.decode(compressed) : decodeUpTo(decoder, compressed, length);
    if (content.length < (length ?? 0) || decoder.decode(PROBE).join() !== '0')
      throw new Error('a Zstandard frame ends early');
    return content;
  });
  idle = decoder;
  return result;
}
