// The LZ4 frame and block formats: github.com/lz4/lz4/tree/dev/doc. The decoders on npm either take single blocks
// only, while pyarrow's blocks refer back to earlier ones, or misread the frames that Polars writes.
import { viewOf } from '../decoding/utf8-dictionary.js';

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
/** From this length on, the built-in copy is worth its call. */
const LONG_COPY = 48;

/** Expands a block into `output` from `at` on, and gives the position after it. */
function expand(block: Uint8Array, output: Uint8Array, at: number): number {
  for (let i = 0; i < block.length; ) {
    const token = block[i++];
    let literals = token >>> 4;
    for (let more = literals === 15; more; more = block[i++] === 255) literals += block[i];
    if (!(i + literals <= block.length)) throw new Error('an LZ4 block ends early');
    if (literals < LONG_COPY) for (const end = i + literals; i < end; ) output[at++] = block[i++];
    else {
      output.set(block.subarray(i, (i += literals)), at);
      at += literals;
    }
    if (i === block.length) break;

    let from = at - (block[i++] | (block[i++] << 8));
    let length = (token & 15) + 4;
    for (let more = length === 19; more; more = block[i++] === 255) length += block[i];
    const end = at + length;
    if (!(from >= 0 && from < at && end <= output.length)) throw new Error('an LZ4 block refers outside its data');
    if (length < LONG_COPY) while (at < end) output[at++] = output[from++];
    // A match may overlap its own output. Each copy then doubles what the next one can take.
    else for (; at < end; at = Math.min(end, 2 * at - from)) output.copyWithin(at, from, Math.min(at, from + end - at));
  }
  return at;
}

/** Fills `output` with the content of an LZ4 frame, or throws if that is of another length. */
export function decodeLz4Frame(frame: Uint8Array, output: Uint8Array): void {
  const view = viewOf(frame);
  if (view.getUint32(0, true) !== MAGIC) throw new Error('an LZ4 frame has a wrong start');
  let filled = 0;
  let at = frame[4] & HAS_CONTENT_SIZE ? 15 : 7;
  for (let header = view.getInt32(at, true); header !== 0; header = view.getInt32(at, true)) {
    const block = frame.subarray(at + 4, (at += 4 + (header & 0x7fffffff)));
    // The highest bit marks a block that is not compressed.
    if (header < 0) output.set(block, filled);
    filled = header < 0 ? filled + block.length : expand(block, output, filled);
    if (frame[4] & HAS_BLOCK_CHECKSUMS) at += 4;
  }
  if (filled !== output.length) throw new Error('an LZ4 frame is not as long as is stated');
}
