// The LZ4 frame and block formats: github.com/lz4/lz4/tree/dev/doc. The decoders on npm either take single blocks
// only, while pyarrow's blocks refer back to earlier ones, or misread the frames that Polars writes.
import { viewOf } from '../input/source.js';

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
/** From this length on, the built-in copy is worth its call. */
const LONG_COPY = 48;

interface Block {
  readonly bytes: Uint8Array;
  readonly compressed: boolean;
}

function blocksOf(frame: Uint8Array): Block[] {
  const view = viewOf(frame);
  if (view.getUint32(0, true) !== MAGIC) throw new Error('an LZ4 frame has a wrong start');
  const blocks: Block[] = [];
  let at = frame[4] & HAS_CONTENT_SIZE ? 15 : 7;
  for (let header = view.getInt32(at, true); header !== 0; header = view.getInt32(at, true)) {
    const end = at + 4 + (header & 0x7fffffff);
    blocks.push({ bytes: frame.subarray(at + 4, end), compressed: header > 0 });
    at = end + (frame[4] & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  return blocks;
}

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

/** The content of an LZ4 frame. */
export function decodeLz4Frame(frame: Uint8Array): Uint8Array {
  const blocks = blocksOf(frame);
  const largest = 2 ** (8 + 2 * ((frame[5] >>> 4) & 7));
  // No byte of a block stands for more than 255.
  const output = new Uint8Array(blocks.reduce((sum, { bytes }) => sum + Math.min(largest, 255 * bytes.length), 0));
  let at = 0;
  for (const { bytes, compressed } of blocks) {
    if (!compressed) output.set(bytes, at);
    at = compressed ? expand(bytes, output, at) : at + bytes.length;
  }
  return at < 0.9 * output.length ? output.slice(0, at) : output.subarray(0, at);
}
