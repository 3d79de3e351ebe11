import type { Table as ArrowTable } from 'apache-arrow';
import { DataFrame } from '../../api/frame/data-frame.js';
import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { asBytes } from '../../wasm/bytes.js';
import type { FileSource } from '../decoding/file-source.js';
import { frameOfFiles } from '../decoding/open-files.js';
import { FILES } from '../input/file-names.js';
import type { Input } from '../input/input.js';
import { type ByteSource, labelOf, seekable } from '../input/source.js';
import { parseIpc } from './ipc.js';
import { arrowSource } from './source.js';

/** The longest typed array in Node 20. */
const MOST_BYTES = 2 ** 32;

/** Options of `fromArrow`. */
export interface FromArrowOptions {
  /**
   * By default the data is copied at once, so that later changes to it change no result. With `false`, results share
   * the input's memory wherever the layouts agree, and you must never change it.
   */
  readonly copy?: boolean;
}

function ipcSource(bytes: Uint8Array, name: string, copy: boolean): FileSource {
  const data = parseIpc(bytes, name);
  // Compressed bytes are the smaller copy, and leave each column compressed until it is used.
  return copy && data.codecs?.size ? ipcSource(new Uint8Array(bytes), name, false) : arrowSource(data, copy);
}

/** A frame over an apache-arrow Table, or over the bytes of an Arrow IPC file or stream. */
export function fromArrow(
  data: ArrowTable | ArrayBufferLike | ArrayBufferView,
  options: FromArrowOptions = {},
): DataFrame {
  checkArity('fromArrow', arguments, 2);
  checkOptions('fromArrow', options, ['copy']);
  const copy = options.copy !== false;
  // Tables are known by their shape, because they may come from another copy of apache-arrow.
  if (typeof data === 'object' && data !== null && 'batches' in data) {
    const batches = data.batches.map((batch) => ({
      rows: batch.numRows,
      arrays: batch.data.children.map((array) => () => array),
    }));
    return DataFrame.fromSource(
      arrowSource({ name: 'The table', fields: data.schema.fields, metadata: data.schema.metadata, batches }, copy),
    );
  }
  if (typeof data?.byteLength !== 'number') {
    const remedy = 'For a path, a Blob, a Response or a stream, use readArrow.';
    throw new QuantframeError('BAD_INPUT', `fromArrow takes an apache-arrow Table or IPC bytes. ${remedy}`);
  }
  const bytes = 'buffer' in data ? asBytes(data) : new Uint8Array(data);
  return DataFrame.fromSource(ipcSource(bytes, labelOf({}), copy));
}

/** The partitions of one IPC file or stream. */
export async function openArrow(source: ByteSource): Promise<FileSource> {
  const file = await seekable(source);
  if (file.size >= MOST_BYTES) {
    const remedy = 'Split it into a folder of smaller files, or use Parquet.';
    throw new QuantframeError('TOO_LARGE', `${labelOf(file)} is past the limit of 4 GiB for Arrow data. ${remedy}`);
  }
  return ipcSource(await file.read(0, file.size), labelOf(file), file.borrowed !== undefined);
}

/** Reads Arrow IPC files or streams, which include Feather files, with or without compression. */
export function readArrow(input: Input | readonly Input[]): Promise<DataFrame> {
  checkArity('readArrow', arguments, 1);
  return frameOfFiles(input, FILES.arrow, openArrow);
}
