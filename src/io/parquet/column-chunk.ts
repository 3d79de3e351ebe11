import type { ColumnMetaData, CompressionCodec } from 'hyparquet';
import type { Chunk } from '../../data/chunk.js';
import { CALLING_THREAD, type Runner } from '../../runtime/runner.js';
import type { Job, TaskBuffer } from '../../runtime/tasks/job.js';
import { Unrepresentable } from '../decoding/problems.js';
import { labelOf, type SeekableSource } from '../input/source.js';
import type { ColumnLayout } from './column-reader.js';
import { DECODE_TASK, type DecodedChunk, type DecodeTask } from './decode-task.js';

/** Codecs are loaded when a column needs them. */
async function loadCodec(name: CompressionCodec): Promise<DecodeTask['codec']> {
  if (name === 'UNCOMPRESSED' || name === 'SNAPPY') return name;
  if (name === 'ZSTD') return { zstd: (await import('../decoding/zstd.js')).zstdModule() };
  const decompress = (await import('hyparquet-compressors')).compressors[name];
  if (decompress) return decompress;
  throw new Unrepresentable(`data that is compressed with ${name}`);
}

/** A column chunk's bytes, in a buffer of their own. */
async function storedBuffer(file: SeekableSource, start: number, length: number): Promise<TaskBuffer> {
  const bytes = await file.read(start, start + length);
  return { length: bytes.length, values: bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice() };
}

/** Reads and decodes one column of one row group. */
export async function decodeColumnChunk(
  file: SeekableSource,
  stored: ColumnMetaData,
  layout: ColumnLayout,
  { runner, signal }: { runner: Runner; signal?: AbortSignal },
): Promise<Chunk> {
  // Some writers give an offset of 0 for "none", which no page can have.
  const start = Math.min(...[stored.dictionary_page_offset, stored.data_page_offset].filter(Boolean).map(Number));
  const length = Math.max(0, Math.min(Number(stored.total_compressed_size), file.size - start));
  const range = file.file && { file: file.file, start, length };
  const task = { ...layout, range, fileName: labelOf(file), codec: await loadCodec(stored.codec) };
  // The rarer codecs are too large for the workers' program.
  const where = typeof task.codec === 'function' ? CALLING_THREAD : runner;
  return where.retrying(async () => {
    const buffers = range ? [] : [await storedBuffer(file, start, length)];
    const job: Job<DecodeTask, DecodedChunk> = { kind: DECODE_TASK, task, buffers };
    await where.run([job], signal);
    const decoded = job.result as DecodedChunk;
    if ('unrepresentable' in decoded) throw new Unrepresentable(decoded.unrepresentable);
    return decoded;
  });
}
