import { isValid } from '../../data/chunk.js';
import type { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { viewOf } from '../input/source.js';
import { type ArrowArray, nameOf } from './layout.js';

/** A string view is four words: the length, then either the text, or its prefix, buffer and offset. */
const VIEW_BYTES = 16;
const LONGEST_INLINE = 12;

function viewCodes(data: ArrowArray, validity: Uint8Array | undefined, texts: Utf8Dictionary): Int32Array {
  const codes = new Int32Array(data.length);
  const views = viewOf(data.values);
  const buffers = data.variadicBuffers.map(viewOf);
  for (let row = 0, at = 0; row < codes.length; row++, at += VIEW_BYTES) {
    if (!isValid(validity, row)) continue;
    const length = views.getInt32(at, true);
    const inline = length <= LONGEST_INLINE;
    const start = inline ? at + 4 : views.getInt32(at + 12, true);
    codes[row] = texts.codeOf(inline ? views : buffers[views.getInt32(at + 8, true)], start, start + length);
  }
  return codes;
}

function offsetCodes(data: ArrowArray, validity: Uint8Array | undefined, texts: Utf8Dictionary): Int32Array {
  const codes = new Int32Array(data.length);
  const bytes = viewOf(data.values);
  const offsets = viewOf(data.valueOffsets);
  // The low half of a large offset is all of it, since no typed array is longer.
  const width = nameOf(data.type) === 'LargeUtf8' ? 8 : 4;
  for (let row = 0, at = 0; row < codes.length; row++, at += width) {
    if (!isValid(validity, row)) continue;
    codes[row] = texts.codeOf(bytes, offsets.getUint32(at, true), offsets.getUint32(at + width, true));
  }
  return codes;
}

/** Codes in `texts` for strings in any of Arrow's three layouts. */
export function stringCodes(data: ArrowArray, validity: Uint8Array | undefined, texts: Utf8Dictionary): Int32Array {
  return (nameOf(data.type) === 'Utf8View' ? viewCodes : offsetCodes)(data, validity, texts);
}
