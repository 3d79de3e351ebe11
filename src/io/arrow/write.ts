import {
  AsyncByteQueue,
  Message,
  type RecordBatch,
  RecordBatchFileWriter,
  RecordBatchStreamWriter,
  type Schema,
} from 'apache-arrow';
import type { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { checkTable } from '../write/check-table.js';
import { recordBatches } from './to-arrow.js';

/** Short enough that making one never holds up a server's event loop. */
const STREAMED_ROWS = 2 ** 16;

/** Options of `toArrowIpc` and `toArrowStream`. */
export interface ArrowIpcOptions {
  /** A `'file'` (Feather) ends in an index of its batches. A `'stream'` is for pipes, sockets and messages. */
  readonly format?: 'file' | 'stream';
}

/** Keeps what is written. The queue's own joining merges views that overlap, as two columns of one array do. */
class Pieces extends AsyncByteQueue {
  readonly written: Uint8Array[] = [];

  override write(piece: Uint8Array): void {
    this.written.push(piece);
  }
}

/** The format has a whole stream inside a file, but apache-arrow leaves out that stream's schema. */
class FileWriter extends RecordBatchFileWriter {
  protected override _writeSchema(schema: Schema): this {
    return super._writeSchema(schema)._writeMessage(Message.from(schema));
  }
}

function joined(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) bytes.set(piece, (at += piece.length) - piece.length);
  return bytes;
}

/** The pieces of each batch's messages in turn, and then those of the ending. */
function* encode(batches: Iterable<RecordBatch>, format: 'file' | 'stream'): Generator<Uint8Array[]> {
  const pieces = new Pieces();
  const writer = (format === 'file' ? new FileWriter() : new RecordBatchStreamWriter()).reset(pieces);
  for (const batch of batches) {
    writer.write(batch);
    yield pieces.written.splice(0);
  }
  writer.finish();
  yield pieces.written;
}

function formatOf(owner: string, options: ArrowIpcOptions): ArrowIpcOptions['format'] {
  checkOptions(owner, options, ['format']);
  const { format } = options;
  if (format === undefined || format === 'file' || format === 'stream') return format;
  throw new QuantframeError('BAD_OPTION', `The format of ${owner} is 'file' or 'stream', not ${format}.`);
}

/** A table as Arrow IPC, in pieces that may be views of its columns. */
export function ipcPieces(table: Table, format: 'file' | 'stream'): Uint8Array[] {
  return [...encode(recordBatches(table), format)].flat();
}

/** A table as Arrow IPC bytes, by default in the file format. */
export function toArrowIpc<R>(table: Table<R>, options: ArrowIpcOptions = {}): Uint8Array<ArrayBuffer> {
  checkTable('toArrowIpc', table);
  return joined(ipcPieces(table, formatOf('toArrowIpc', options) ?? 'file'));
}

/** A table as Arrow IPC, by default in the stream format, encoded a batch at a time as the reader asks for it. */
export function toArrowStream<R>(table: Table<R>, options: ArrowIpcOptions = {}): ReadableStream<Uint8Array> {
  checkTable('toArrowStream', table);
  const messages = encode(recordBatches(table, STREAMED_ROWS), formatOf('toArrowStream', options) ?? 'stream');
  // A column that cannot be read fails here, while the caller can still answer with an error.
  let next = messages.next();
  return new ReadableStream({
    pull(controller) {
      if (next.done) return controller.close();
      controller.enqueue(joined(next.value));
      next = messages.next();
    },
  });
}
