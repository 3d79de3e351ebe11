import { snappyUncompressor } from 'hysnappy';
import { borrow, giveBack } from '../../data/buffers.js';
import type { Chunk } from '../../data/chunk.js';
import type { TaskBuffer, TaskKind } from '../../runtime/tasks/job.js';
import type { Runtime } from '../../wasm/runtime.js';
import { damaged, Unrepresentable } from '../decoding/problems.js';
import { withZstdDecoder } from '../decoding/zstd-decoder.js';
import { type DiskFile, readRange } from '../input/disk-file.js';
import { ByteReader } from './byte-reader.js';
import { type ColumnLayout, type PageCodec, readColumnChunk } from './column-reader.js';

const STEPS_PER_ROW = 50;
/** Writers aim at pages of 1 MB. */
const KEPT_PAGE_BYTES = 2 ** 21;

/** Decodes one column of one row group. The stored bytes are a range on disk, or else its only buffer. */
export interface DecodeTask extends ColumnLayout {
  readonly range?: { readonly file: DiskFile; readonly start: number; readonly length: number };
  /** What to call the file in messages. */
  readonly fileName: string;
  /** Zstandard's decoder comes as a compiled module, which keeps its binary out of the workers' program. */
  readonly codec: 'UNCOMPRESSED' | 'SNAPPY' | { readonly zstd: object } | PageCodec;
}

/** A chunk, or else what the column holds that no chunk can. */
export type DecodedChunk = Chunk | { readonly unrepresentable: string };

let uncompress: PageCodec | undefined;

let pageRoom: ArrayBuffer | undefined;

/** Each page is used up before the next, so they share a buffer, which is much faster to fill than a new one. */
function roomFor(length: number): ArrayBuffer {
  return length > KEPT_PAGE_BYTES ? new ArrayBuffer(length) : (pageRoom ??= new ArrayBuffer(KEPT_PAGE_BYTES));
}

function snappy(stored: Uint8Array, length: number): Uint8Array {
  // The library would make up a shortfall with bytes of an earlier page.
  if (new ByteReader(stored).varint() !== length) throw new RangeError('a page has the wrong length');
  return (uncompress ??= snappyUncompressor())(stored, length);
}

async function run(runtime: Runtime, task: DecodeTask, [input]: readonly TaskBuffer[]): Promise<DecodedChunk> {
  const { codec, range } = task;
  const decode = (decompress: PageCodec): Chunk => {
    if (!range) return readColumnChunk(runtime, input.values as Uint8Array, task, decompress);
    const bytes = readRange(range.file, range.start, new Uint8Array(borrow(range.length), 0, range.length));
    const chunk = readColumnChunk(runtime, bytes, task, decompress);
    giveBack([bytes]);
    return chunk;
  };
  try {
    if (typeof codec === 'object')
      return await withZstdDecoder(codec.zstd, (zstd) =>
        decode((stored, length) => zstd(stored, length, roomFor(length))),
      );
    return decode(codec === 'UNCOMPRESSED' ? (stored) => stored : codec === 'SNAPPY' ? snappy : codec);
  } catch (error) {
    if (error instanceof Unrepresentable) return { unrepresentable: error.message };
    throw damaged(task.fileName, 'a Parquet file', error);
  }
}

/** Decodes a column chunk of Parquet. */
export const DECODE_TASK: TaskKind<DecodeTask, DecodedChunk> = {
  name: 'decode Parquet',
  run,
  longestSteps: ({ rows }) => STEPS_PER_ROW * rows,
};
