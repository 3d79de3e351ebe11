// The package is a thin build of the reference decoder. Of the better known ones, zstddec fetches a data: URL and
// numcodecs generates code, both of which a strict Content Security Policy forbids, and fzstd is 3.5 times slower.
import { ZstdDecoder } from '@tootallnate/zstd-wasm';

/** The content of some compressed bytes, which must be `length` long if that is given. `room` is then where it may go. */
export type Decompress = (compressed: Uint8Array, length?: number, room?: ArrayBuffer) => Uint8Array;

/** A whole frame of one byte (RFC 8878). The decoder takes a stream, and gives that byte only between frames. */
const PROBE = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 1, 9, 0, 0, 0);

let idle: ZstdDecoder | undefined;

/** With the length known, the content is copied once, and never grows past it. */
function decodeUpTo(decoder: ZstdDecoder, compressed: Uint8Array, content: Uint8Array): Uint8Array {
  let filled = 0;
  decoder.push(compressed, (piece) => {
    if (filled + piece.length > content.length) throw new RangeError('a Zstandard frame is longer than is stated');
    content.set(piece, filled);
    filled += piece.length;
  });
  return content.subarray(0, filled);
}

/** Runs synchronous work that decompresses Zstandard. Only a decoder that met no damage is used again. */
export async function withZstdDecoder<T>(module: object, work: (decompress: Decompress) => T): Promise<T> {
  const decoder = idle ?? (await ZstdDecoder.create(module as WebAssembly.Module));
  idle = undefined;
  const result = work((compressed, length, room) => {
    const content =
      length === undefined
        ? decoder.decode(compressed)
        : decodeUpTo(decoder, compressed, new Uint8Array(room ?? new ArrayBuffer(length), 0, length));
    if (content.length < (length ?? 0) || decoder.decode(PROBE).join() !== '0')
      throw new Error('a Zstandard frame ends early');
    return content;
  });
  idle = decoder;
  return result;
}
