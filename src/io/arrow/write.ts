import * as flechette from '@uwdata/flechette';
import type { DataType, Field } from '../../data/data-type.js';
import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { checkTable } from '../write/check-table.js';
import { encodeStrings, MOST_ROWS, recordBatches, type WrittenArray, type WrittenStrings } from './batches.js';
import { messagesOf } from './messages.js';
import { TIME_UNITS } from './types.js';

/** Short enough that making one batch never holds up a server's event loop. */
const STREAMED_ROWS = 2 ** 16;
const END_OF_STREAM = [255, 255, 255, 255, 0, 0, 0, 0];

type Format = 'file' | 'stream';

/** Options of `toArrowIpc` and `toArrowStream`. */
export interface ArrowIpcOptions {
  /** A `'file'` (Feather) ends in an index of its batches. A `'stream'` is for pipes, sockets and messages. */
  readonly format?: Format;
}

function typeToArrow(type: DataType, dictionaryId?: number): flechette.DataType {
  if (type.kind === 'timestamp') return flechette.timestamp(TIME_UNITS.indexOf(type.unit) as never, type.zone);
  if (type.kind === 'string') {
    const text = flechette.utf8();
    return dictionaryId === undefined ? text : flechette.dictionary(text, flechette.int32(), false, dictionaryId);
  }
  const { float64, int32, int64, bool, dateDay } = flechette;
  return { float: float64, integer: int32, bigint: int64, boolean: bool, date: dateDay }[type.kind]();
}

/** An IPC stream with no batches. Its strings are dictionaries, unless `plainStrings` is set. */
export function schemaIpc(schema: readonly Field[], { plainStrings = false } = {}): Uint8Array {
  const fields = schema.map(({ name, type }, i) =>
    flechette.field(name, typeToArrow(type, plainStrings ? undefined : i)),
  );
  return flechette.tableToIPC(new flechette.Table({ fields }, []), { format: 'stream' }) as Uint8Array;
}

function flechetteTable(
  schema: readonly Field[],
  dictionaries: readonly (WrittenStrings | undefined)[],
  batches: readonly WrittenArray[][],
): flechette.Table {
  const fields = schema.map(({ name, type }, i) => flechette.field(name, typeToArrow(type, i)));
  const columns = fields.map(({ type }, i) => {
    const strings = dictionaries[i];
    const layout = { type: (type as flechette.DictionaryType).dictionary, nullCount: 0, validity: new Uint8Array() };
    const dictionary = strings && new flechette.Column([new flechette.Batch({ ...layout, ...strings })]);
    const data = batches.map((arrays) => Object.assign(new flechette.Batch({ type, ...arrays[i] }), { dictionary }));
    return new flechette.Column(data, type);
  });
  return new flechette.Table({ fields }, columns);
}

function wholeTable(table: Table, mostRows: number): flechette.Table {
  const { dictionaries, batches } = recordBatches(table, mostRows);
  return flechetteTable(table.schema, dictionaries, [...batches]);
}

/** A table as Arrow IPC, in pieces that may be views of its columns. */
export function ipcPieces(table: Table, format: Format, mostRows = MOST_ROWS): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  const write = (piece: Uint8Array): void => void pieces.push(piece);
  const sink = { write, pad: (length: number) => write(new Uint8Array(length)), finish: () => null };
  flechette.tableToIPC(wholeTable(table, mostRows), { format, sink });
  return pieces;
}

/** A file's footer needs every batch, so only the copying waits for the reader. */
function* fileChunks(table: Table): Generator<Uint8Array> {
  for (const piece of ipcPieces(table, 'file', STREAMED_ROWS)) if (piece.length > 0) yield piece.slice();
}

/** Flechette encodes whole streams. So each batch is encoded as one, and the later ones give only their last message. */
function* streamChunks(table: Table): Generator<Uint8Array> {
  const { dictionaries, batches } = recordBatches(table, STREAMED_ROWS);
  const empty = dictionaries.map((strings) => strings && encodeStrings([]));
  let first = true;
  for (const arrays of batches) {
    const batch = flechetteTable(table.schema, first ? dictionaries : empty, [arrays]);
    const bytes = flechette.tableToIPC(batch, { format: 'stream' }) as Uint8Array;
    yield first ? bytes.subarray(0, -END_OF_STREAM.length) : [...messagesOf(bytes)].slice(-1)[0].bytes;
    first = false;
  }
  yield Uint8Array.from(END_OF_STREAM);
}

function formatOf(owner: string, options: ArrowIpcOptions): Format | undefined {
  checkOptions(owner, options, ['format']);
  const { format } = options;
  if (format === undefined || format === 'file' || format === 'stream') return format;
  throw new QuantframeError('BAD_OPTION', `The format of ${owner} is 'file' or 'stream', not ${format}.`);
}

/** A table as Arrow IPC bytes, by default in the file format. */
export function toArrowIpc<R>(table: Table<R>, options: ArrowIpcOptions = {}): Uint8Array<ArrayBuffer> {
  checkArity('toArrowIpc', arguments, 2);
  checkTable('toArrowIpc', table);
  const format = formatOf('toArrowIpc', options) ?? 'file';
  return flechette.tableToIPC(wholeTable(table, MOST_ROWS), { format }) as Uint8Array<ArrayBuffer>;
}

/** A table as Arrow IPC, by default in the stream format, encoded a batch at a time as the reader asks for it. */
export function toArrowStream<R>(table: Table<R>, options: ArrowIpcOptions = {}): ReadableStream<Uint8Array> {
  checkArity('toArrowStream', arguments, 2);
  checkTable('toArrowStream', table);
  const chunks = formatOf('toArrowStream', options) === 'file' ? fileChunks(table) : streamChunks(table);
  // A column that cannot be read fails here, while the caller can still answer with an error.
  let next = chunks.next();
  return new ReadableStream({
    pull(controller) {
      if (next.done) return controller.close();
      controller.enqueue(next.value);
      next = chunks.next();
    },
  });
}
