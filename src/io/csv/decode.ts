import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { CsvOptions } from './options.js';

/** Small pieces keep the strings of each short-lived, which is what makes them cheap to collect. */
const PIECE = 1 << 16;
const BUSY_MS = 40;

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new QuantframeError('BAD_OPTION', `${encoding} is not a known encoding. Try windows-1252 or utf-16le.`);
  }
}

/** The error for bytes that are not text in the encoding. */
export function encodingError(source: ByteSource, encoding = 'UTF-8'): QuantframeError {
  const windows = `${option('encoding', 'windows-1252')} for CSV from Excel on Windows`;
  const remedy = `Name its encoding, such as ${windows} or ${option('encoding', 'utf-16le')} for "Unicode text".`;
  return new QuantframeError('BAD_ENCODING', `${labelOf(source)} is not ${encoding} text. ${remedy}`);
}

/** The text of a source in small pieces, with pauses in which a page can draw and an abort can arrive. */
export async function* decode(source: ByteSource, options: CsvOptions): AsyncGenerator<string> {
  const decoder = decoderFor(options.encoding ?? 'utf-8');
  const textOf = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw encodingError(source, options.encoding);
    }
  };
  let done = 0;
  let rested = Date.now();
  for await (const chunk of source.chunks()) {
    for (let start = 0; start < chunk.length; start += PIECE) {
      options.signal?.throwIfAborted();
      // Slicing copies, because a browser's TextDecoder refuses shared memory.
      const piece = chunk.slice(start, start + PIECE);
      yield typeof piece === 'string' ? piece : textOf(piece);
      done += piece.length;
      if (source.size) options.onProgress?.(done / source.size);
      if (Date.now() - rested < BUSY_MS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      rested = Date.now();
    }
  }
  yield textOf();
}
