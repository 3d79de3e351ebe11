import { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { CALLING_THREAD, type Runner } from '../../runtime/runner.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { readRange } from '../input/disk-file.js';
import { option } from '../input/messages.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { FileTable } from '../series/file-table.js';
import { toLongForm } from '../series/long-form.js';
import type { SeriesOptions } from '../series/options.js';
import { BodyReader } from './body.js';
import { ByteQueue } from './byte-queue.js';
import { findNewline } from './head/dialect.js';
import { HEAD_BYTES, readHead } from './head/head.js';
import { distinctNames } from './head/layout.js';
import { type CsvPlan, planOf } from './head/plan.js';
import { lineRange } from './options.js';
import { type Piece, piecesOf, rangesOf, SHORT_PIECE_BYTES } from './pieces.js';
import { MOST_PIECE_BYTES } from './scan/indexed-text.js';
import { type NamedColumn, settle } from './settle.js';
import { encodingError, isUtf8, utf8Of } from './utf8.js';

/** Less than this is read on the calling thread in the time that workers take to start. */
export const POOL_FROM_BYTES = 1 << 23;

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** The plan of a file on disk, with all of the bytes above its rows. It serves any file that begins with those. */
export interface Template {
  readonly plan: CsvPlan;
  readonly header: Uint8Array;
}

/** What a file's reading shares with that of the others that are read with it. */
export interface Company {
  /** The size of all of them, as far as it is known. */
  readonly totalBytes: number;
  readonly template?: Template;
}

/** A file's rows. */
export interface CsvTable extends FileTable {
  readonly template?: Template;
}

function tableOf(source: ByteSource, { layout }: CsvPlan, columns: NamedColumn[], rows: number): Table {
  const { tickers, names } = layout;
  if (tickers) {
    const cells = columns.map(([name, column], i) => ({ id: tickers[i], name, column }));
    return toLongForm('Ticker', columns[0], cells.slice(1));
  }
  const doubled = (name: string, { type }: Column): Column => {
    const problem = `${labelOf(source)} has two columns named ${name}. Rename them with ${option('columns', distinctNames(names))}.`;
    return Column.unreadable(type, rows, new QuantframeError('DUPLICATE_COLUMN', problem));
  };
  const byName = new Map<string, Column>();
  for (const [name, column] of columns) byName.set(name, byName.has(name) ? doubled(name, column) : column);
  return new Table(byName, rows);
}

function finish(source: ByteSource, plan: CsvPlan, body: BodyReader): { file: FileTable; isClean: boolean } {
  const { readers, lineOf, numRows, blankRows } = body;
  const { columns, isClean } = settle({ source, lineOf, delimiter: plan.dialect.delimiter, rows: numRows }, readers);
  const blankAmong = async (among?: Int32Array): Promise<Int32Array> => {
    const blank = new Set(blankRows);
    return among?.filter((row) => blank.has(row)) ?? Int32Array.from(blank);
  };
  const file = {
    name: source.name,
    firstRowLine: source.firstRowLine,
    table: tableOf(source, plan, columns, numRows),
    lineOf: plan.layout.tickers ? undefined : lineOf,
    blankInOmitted: readers.some(({ skimmed }) => skimmed) ? blankAmong : undefined,
  };
  return { file, isClean };
}

/** Reads the rows of a file on disk, whose ranges each thread reads for itself. */
async function readRanges(
  source: ByteSource,
  plan: CsvPlan,
  start: number,
  options: SeriesOptions,
  { totalBytes }: Company,
): Promise<BodyReader> {
  const file = source.file as NonNullable<ByteSource['file']>;
  const isLarge = totalBytes >= POOL_FROM_BYTES;
  const runner = isLarge ? sharedPool(options.threads) : CALLING_THREAD;
  const pieces = rangesOf(
    file,
    start,
    plan.dialect.newline.charCodeAt(0),
    isLarge ? MOST_PIECE_BYTES : 4 * SHORT_PIECE_BYTES,
  );
  const body = new BodyReader(source, plan, options);
  await body.read(
    pieces,
    () => runner,
    ({ range, length }) => options.onProgress?.(((range?.start ?? 0) + length) / file.size),
  );
  return body;
}

/** The plan without the decimal marks that a file has ruled out. */
function withProvenMarks(plan: CsvPlan, { readers }: BodyReader): CsvPlan {
  const proven = readers
    .map(({ request }) => request)
    .find(({ format }) => format.kind === 'number' && format.styles.length === 1)?.format;
  return {
    ...plan,
    columns: plan.columns.map((column) =>
      proven && column.format.kind === 'number' ? { ...column, format: proven } : column,
    ),
  };
}

/** Reads a small file by the plan of an earlier one with the same header. Gives nothing if any cell does not fit it. */
async function readAlike(
  source: ByteSource,
  { plan, header }: Template,
  options: SeriesOptions,
  company: Company,
): Promise<FileTable | undefined> {
  const { file, start } = source;
  if (!file || file.size > MOST_PIECE_BYTES || file.size <= header.length) return undefined;
  const first = start && start.length >= header.length ? start : readRange(file, 0, new Uint8Array(header.length));
  if (!header.every((byte, i) => byte === first[i])) return undefined;
  try {
    const read = finish(source, plan, await readRanges(source, plan, header.length, options, company));
    return read.isClean ? read.file : undefined;
  } catch (error) {
    if (error instanceof QuantframeError && error.code === 'BAD_CSV') return undefined;
    throw error;
  }
}

/** Reads one CSV file in a single pass, keeping no more of its text than a few pieces for each thread. */
export async function parseCsv(source: ByteSource, options: SeriesOptions, company: Company): Promise<CsvTable> {
  const alike = company.template && (await readAlike(source, company.template, options, company));
  if (alike) return alike;
  const { first, last } = lineRange(options);
  const firstLine = Math.max(first, (options.skip ?? 0) + 1);
  const isCut = firstLine > 1 || last < Infinity;
  const isOnDisk = source.file !== undefined && isUtf8(options.encoding) && !isCut;
  let done = 0;
  const chunks = utf8Of(source, options.encoding, (length) => {
    options.signal?.throwIfAborted();
    if (source.size && !isOnDisk) options.onProgress?.((done += length) / source.size);
  });
  try {
    let queue = new ByteQueue(chunks);
    const start = await queue.fill(HEAD_BYTES);
    // UTF-16 is full of zero bytes, and those are valid in UTF-8.
    if (/\0.\0/s.test(String.fromCharCode(...start.subarray(0, 16)))) throw encodingError(source, options.encoding);
    const newline = await findNewline(queue);
    const mark = BYTE_ORDER_MARK.every((byte, i) => queue.bytes[i] === byte) ? BYTE_ORDER_MARK.length : 0;
    queue.drop(mark);
    if (isCut) queue = new ByteQueue(queue.lines(newline.charCodeAt(0), firstLine, last));
    const plan = planOf(source, await readHead(source, queue, newline, firstLine, options), options);

    if (source.file && isOnDisk) {
      const body = await readRanges(source, plan, mark + plan.offset, options, company);
      const { file } = finish(source, plan, body);
      const isComplete = plan.layout.header !== undefined && !plan.columns.some(({ isOpen }) => isOpen);
      const header = isComplete && readRange(source.file, 0, new Uint8Array(mark + plan.offset));
      return { ...file, template: header ? { plan: withProvenMarks(plan, body), header } : undefined };
    }
    queue.drop(plan.offset);
    let runner: Runner = CALLING_THREAD;
    const sizeAfter = (bytes: number): number => {
      if (Math.max(company.totalBytes, 2 * bytes) >= POOL_FROM_BYTES) runner = sharedPool(options.threads);
      return runner === CALLING_THREAD ? SHORT_PIECE_BYTES : MOST_PIECE_BYTES;
    };
    const body = new BodyReader(source, plan, options);
    const pieces: AsyncIterable<Piece> = piecesOf(queue, newline.charCodeAt(0), sizeAfter);
    await body.read(pieces, () => runner);
    return finish(source, plan, body).file;
  } finally {
    await chunks.return(undefined);
  }
}
