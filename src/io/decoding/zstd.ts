import { ZstdDecoder } from '@tootallnate/zstd-wasm';
import { zstdBinary } from '../../generated/zstd-binary.js';
import { bytesOf } from '../../wasm/bytes-as-text.js';

/** Fills `output` with the content of some compressed bytes, or throws if that is of another length. */
export type Decompress = (compressed: Uint8Array, output: Uint8Array) => void;

/** A whole frame of one byte (RFC 8878). The decoder takes a stream, and gives that byte only between frames. */
const PROBE = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 1, 9, 0, 0, 0);

let binary: Uint8Array<ArrayBuffer> | undefined;
let idle: ZstdDecoder | undefined;

/** Runs synchronous work that decompresses Zstandard. Only a decoder that met no damage is used again. */
export async function withZstd<T>(work: (decompress: Decompress) => T): Promise<T> {
  const decoder = idle ?? (await ZstdDecoder.create((binary ??= bytesOf(zstdBinary))));
  idle = undefined;
  const result = work((compressed, output) => {
    let filled = 0;
    decoder.push(compressed, (piece) => {
      if (filled + piece.length > output.length) throw new RangeError('a Zstandard frame is longer than is stated');
      output.set(piece, (filled += piece.length) - piece.length);
    });
    if (filled < output.length || decoder.decode(PROBE).join() !== '0') throw new Error('a Zstandard frame ends early');
  });
  idle = decoder;
  return result;
}
