import { giveBack } from '../../data/buffers.js';
import { QuantframeError } from '../../errors/error.js';
import { CALLING_THREAD, type Runner, TimeSlicer } from '../../runtime/runner.js';
import type { Job } from '../../runtime/tasks/job.js';
import type { ByteSource } from '../input/source.js';
import type { SeriesOptions } from '../series/options.js';
import { ColumnReader } from './column-reader.js';
import { faultError } from './faults.js';
import type { CsvPlan } from './head/plan.js';
import type { CsvPiece } from './pieces.js';
import type { Fault } from './scan/data-rows.js';
import { SCAN_TASK, type Scanned, type ScanTask } from './scan/scan-task.js';

/** Each worker has a piece to scan and one to go on with, and one more may be done before its turn. */
const PIECES_PER_THREAD = 3;

/** Where the rows of a piece are in the table and in the file. */
interface Extent {
  readonly firstRow: number;
  readonly firstLine: number;
  readonly linesBefore?: Int32Array;
}

interface Scan {
  readonly piece: CsvPiece;
  readonly job: Job<ScanTask>;
  readonly runner: Runner;
  readonly done: Promise<void>;
}

function lineIn(extents: readonly Extent[], row: number): number {
  const { firstRow, firstLine, linesBefore } = extents.findLast((extent) => extent.firstRow <= row) as Extent;
  return firstLine + (linesBefore?.[row - firstRow] ?? row - firstRow);
}

/** Has the pieces of a file scanned, several at a time, and hands their rows to the readers of the columns in order. */
export class BodyReader {
  readonly readers: readonly ColumnReader[];
  numRows = 0;
  /** The rows in which all columns that are left out are missing, as far as the others may be too. */
  readonly blankRows: number[] = [];
  /** See `Scanned`. */
  fileStarts: readonly number[] | undefined;
  readonly #source: ByteSource;
  readonly #plan: CsvPlan;
  readonly #options: SeriesOptions;
  readonly #extents: Extent[] = [];
  #line: number;
  #rest: Uint8Array | undefined;

  constructor(source: ByteSource, plan: CsvPlan, options: SeriesOptions) {
    this.#source = source;
    this.#plan = plan;
    this.#options = options;
    this.#line = plan.line;
    this.readers = plan.layout.names.map(
      (name, i) => new ColumnReader(name, plan.columns[i], (values) => plan.choose(name, values)),
    );
  }

  /** Gives the line on which a row of the table begins. It keeps none of the columns alive. */
  get lineOf(): (row: number) => number {
    return lineIn.bind(undefined, this.#extents);
  }

  /** Reads all of the pieces, each where `runnerOf` says. */
  async read(
    pieces: Iterable<CsvPiece> | AsyncIterable<CsvPiece>,
    runnerOf: (piece: CsvPiece) => Runner,
    onDone?: (piece: CsvPiece) => void,
  ): Promise<void> {
    const slicer = new TimeSlicer(this.#options.signal);
    const scans: Scan[] = [];
    for await (const piece of pieces) {
      const runner = runnerOf(piece);
      scans.push(this.#start(piece, runner, scans.length === 0 ? this.#rest : undefined));
      const ahead = piece.isLast || runner === CALLING_THREAD ? 0 : PIECES_PER_THREAD * runner.threads;
      while (scans.length > ahead) {
        const scan = scans.shift() as Scan;
        await this.#finish(scan);
        onDone?.(scan.piece);
        await slicer.pause();
      }
    }
  }

  #start(piece: CsvPiece, runner: Runner, before: Uint8Array | undefined): Scan {
    const { range, alike, bytes, length, isLast } = piece;
    const { dialect, shape, measure } = this.#plan;
    const { missing = [], signal } = this.#options;
    const columns = this.readers.map(({ request }) => request);
    const task = { range, alike, length, isLast, before, dialect, shape, columns, missing, measure };
    const job = { kind: SCAN_TASK, task, buffers: bytes ? [{ length: bytes.length, values: bytes }] : [] };
    const run = (): Promise<void> => runner.run([job], signal);
    // Bytes that went to a worker are lost with it, but a range can be read again.
    const done = runner.retrying(bytes ? onlyOnce(run) : run);
    done.catch(() => {});
    return { piece, job, runner, done };
  }

  async #finish({ piece, job, runner, done }: Scan): Promise<void> {
    await done;
    const bytes = job.buffers[0]?.values as Uint8Array | undefined;
    if (job.task.before !== this.#rest) return this.#finish(this.#start({ ...piece, bytes }, runner, this.#rest));
    if (bytes) giveBack([bytes]);
    const scanned = job.result as Scanned | Fault;
    if ('kind' in scanned) throw faultError(this.#source, scanned, this.#line, this.#options);
    if (scanned.rows > 0) {
      this.#extents.push({ firstRow: this.numRows, firstLine: this.#line, linesBefore: scanned.linesBefore });
      for (const [i, reader] of this.readers.entries())
        reader.add(job.task.columns[i], scanned.columns[i], this.numRows);
      for (const row of scanned.blank ?? []) this.blankRows.push(this.numRows + row);
    }
    this.numRows += scanned.rows;
    this.#line += scanned.lines;
    this.#rest = scanned.rest;
    this.fileStarts = scanned.fileStarts;
  }
}

function onlyOnce(run: () => Promise<void>): () => Promise<void> {
  let hasRun = false;
  return () => {
    if (hasRun)
      throw new QuantframeError('WORKER_DIED', 'A worker died while it read a part of the input. Read it again.');
    hasRun = true;
    return run();
  };
}
