import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { type ByteSource, labelOf } from '../input/source.js';

const MOST_AT_ONCE = 1 << 17;

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new QuantframeError('BAD_OPTION', `${encoding} is not a known encoding. Try windows-1252 or utf-16le.`);
  }
}

/** Whether bytes in this encoding are read as they are. */
export function isUtf8(encoding: string | undefined): boolean {
  return encoding === undefined || decoderFor(encoding).encoding === 'utf-8';
}

/** The error for bytes that are not text in the encoding. */
export function encodingError(source: ByteSource, encoding = 'UTF-8'): QuantframeError {
  const windows = `${option('encoding', 'windows-1252')} for CSV from Excel on Windows`;
  const remedy = `Name its encoding, such as ${windows} or ${option('encoding', 'utf-16le')} for "Unicode text".`;
  return new QuantframeError('BAD_ENCODING', `${labelOf(source)} is not ${encoding} text. ${remedy}`);
}

async function* slicesOf(source: ByteSource, onRead?: (length: number) => void): AsyncGenerator<Uint8Array | string> {
  for await (const chunk of source.chunks()) {
    for (let start = 0; start < chunk.length; start += MOST_AT_ONCE) {
      const end = Math.min(start + MOST_AT_ONCE, chunk.length);
      yield typeof chunk === 'string' ? chunk.slice(start, end) : chunk.subarray(start, end);
      onRead?.(end - start);
    }
  }
}

/** The text of a source, in small pieces. */
export async function* textOf(
  source: ByteSource,
  encoding?: string,
  onRead?: (length: number) => void,
): AsyncGenerator<string> {
  const decoder = decoderFor(encoding ?? 'utf-8');
  const decode = (bytes?: Uint8Array): string => {
    try {
      // Copied, because a browser's TextDecoder refuses shared memory.
      return decoder.decode(bytes && new Uint8Array(bytes), { stream: bytes !== undefined });
    } catch {
      throw encodingError(source, encoding);
    }
  };
  for await (const slice of slicesOf(source, onRead)) yield typeof slice === 'string' ? slice : decode(slice);
  yield decode();
}

/** The content of a source as UTF-8 that is yet to be checked. Each piece is valid only until the next is asked for. */
export async function* utf8Of(
  source: ByteSource,
  encoding: string | undefined,
  onRead: (length: number) => void,
): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  /** The first half of a surrogate pair that was cut. */
  let half = '';
  for await (const slice of isUtf8(encoding) ? slicesOf(source, onRead) : textOf(source, encoding, onRead)) {
    if (typeof slice === 'string') {
      const text = half + slice;
      half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
      yield encoder.encode(text.slice(0, text.length - half.length));
    } else yield slice;
  }
  yield encoder.encode(half);
}
