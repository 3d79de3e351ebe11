import { readAhead } from '../../data/read-ahead.js';
import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { CALLING_THREAD } from '../../runtime/runner.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { asBytes } from '../../wasm/bytes.js';
import { checkTable } from '../write/check-table.js';
import { encodeColumnChunk } from './encode/column-chunk.js';
import { Footer } from './encode/footer.js';
import { canCompress, concatBytes } from './encode/pages.js';
import { zoneMetadata } from './zones.js';

/** A column of a row group is one page, and must fit a worker's memory several times over. */
const MOST_GROUP_ROWS = 2 ** 24;
/** Fewer cells are encoded in about the time that workers take to start. */
const POOLED_CELLS = 2 ** 21;

/** Options of `toParquet`. */
export interface ToParquetOptions {
  /** The rows in each row group, which is the least that a reader can skip. 131,072 by default, and at most 2^24. */
  readonly rowGroupSize?: number;
  /** How many workers encode a large table. By default, as many as the machine has threads. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

/** A Parquet file in pieces, with only a few row groups in memory at once. */
export async function* parquetPieces(table: Table, options: ToParquetOptions = {}): AsyncGenerator<Uint8Array> {
  const { rowGroupSize = 2 ** 17, threads, signal } = options;
  if (!Number.isInteger(rowGroupSize) || rowGroupSize < 1) {
    throw new QuantframeError('BAD_OPTION', `rowGroupSize must be a whole number from 1 up, not ${rowGroupSize}.`);
  }
  if (table.columns.size === 0) throw new QuantframeError('BAD_INPUT', 'A Parquet file needs at least one column.');
  const groupRows = Math.min(rowGroupSize, MOST_GROUP_ROWS);
  const pool = sharedPool(threads);
  const runner = table.numRows * table.columns.size >= POOLED_CELLS ? pool : CALLING_THREAD;
  const encoder = { runner, isCompressed: canCompress(), signal };
  const encodeGroup = async (index: number) => {
    const from = index * groupRows;
    const rows = Math.min(groupRows, table.numRows - from);
    const chunks = Array.from(table.columns.values(), (column) => encodeColumnChunk(column, { from, rows }, encoder));
    return { numRows: rows, chunks: await Promise.all(chunks) };
  };

  const magic = new TextEncoder().encode('PAR1');
  const footer = new Footer(table.schema, encoder.isCompressed, magic.length);
  // The first bytes wait for the first row group, so that a column which cannot be read leaves no output.
  const pending: Uint8Array[] = [magic];
  for await (const { numRows, chunks } of readAhead(
    Math.ceil(table.numRows / groupRows),
    encodeGroup,
    () => runner.threads,
  )) {
    footer.addRowGroup(numRows, chunks);
    const pages = chunks.flatMap(({ dictionaryPage, dataPage }) =>
      [dictionaryPage?.bytes ?? [], dataPage.bytes].flat(),
    );
    yield concatBytes([...pending.splice(0), ...pages]);
  }
  const metadata = footer.encode(await zoneMetadata(table.schema));
  yield concatBytes([...pending, metadata, asBytes(Uint32Array.of(metadata.length)), magic]);
}

/** A table as the bytes of a Parquet file, compressed with Snappy. */
export async function toParquet<R>(table: Table<R>, options: ToParquetOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  checkArity('toParquet', arguments, 2);
  checkTable('toParquet', table);
  checkOptions('toParquet', options, ['rowGroupSize', 'threads', 'signal']);
  const pieces = [];
  for await (const piece of parquetPieces(table, options)) pieces.push(piece);
  return concatBytes(pieces);
}
