// A folder often has thousands of small files with one header. Working each one out and sending it to a worker would
// cost several times as much as its rows, so they are read by the plan of the first, and many at a time.
import { QuantframeError } from '../../errors/error.js';
import type { Runner } from '../../runtime/runner.js';
import { type DiskFile, readRange } from '../input/disk-file.js';
import type { ByteSource } from '../input/source.js';
import type { FileTable } from '../series/file-table.js';
import type { SeriesOptions } from '../series/options.js';
import { BodyReader } from './body.js';
import { blankAmong, fileTableOf } from './file-table.js';
import type { CsvPlan } from './head/plan.js';
import { MOST_PIECE_BYTES } from './scan/indexed-text.js';

/** The plan of a file on disk, with all of the bytes above its rows. It serves any file that begins with those. */
export interface Template {
  readonly plan: CsvPlan;
  readonly header: Uint8Array;
  /** Whether its dates depend on the order of day and month, which each file must settle for itself. */
  readonly hasOrderedDates: boolean;
}

function hasOrderedDates({ readers }: BodyReader): boolean {
  return readers.some((reader) => reader.flush().kind === 'time' && reader.attempts.length > 1 && reader.telling);
}

/** The template of a file that has been read, whose rows begin at byte `start`, unless it leaves something open. */
export function templateOf(file: DiskFile, plan: CsvPlan, body: BodyReader, start: number): Template | undefined {
  if (!plan.layout.header || plan.layout.tickers || plan.columns.some(({ isOpen }) => isOpen)) return undefined;
  const formats = body.readers.map(({ request }) => request.format);
  const marked = formats.find(({ kind, styles }) => kind === 'number' && styles.length === 1);
  const columns = plan.columns.map((column) =>
    marked && column.format.kind === 'number' ? { ...column, format: marked } : column,
  );
  return {
    plan: { ...plan, columns },
    header: readRange(file, 0, new Uint8Array(start)),
    hasOrderedDates: hasOrderedDates(body),
  };
}

function mayBeAlike({ file }: ByteSource, { header }: Template): boolean {
  return file !== undefined && file.size > header.length && file.size <= MOST_PIECE_BYTES;
}

/** Consecutive files in groups for `readAlike`, each of one file or of no more than `bytes`. */
export function groupsOf(
  sources: readonly ByteSource[],
  template: Template | undefined,
  bytes: number,
): ByteSource[][] {
  const groups: ByteSource[][] = [];
  let room = 0;
  for (const source of sources) {
    const size =
      template && !template.hasOrderedDates && mayBeAlike(source, template) ? (source.size as number) : Infinity;
    if (size > room) {
      groups.push([]);
      room = bytes;
    }
    groups[groups.length - 1].push(source);
    room -= size;
  }
  return groups;
}

/**
 * Reads files by a template. It gives nothing if a header or a cell does not fit it, or if there are several files and
 * any has more than plain rows.
 */
export async function readAlike(
  sources: readonly ByteSource[],
  template: Template,
  options: SeriesOptions,
  runner: Runner,
): Promise<FileTable[] | undefined> {
  if (!sources.every((source) => mayBeAlike(source, template))) return undefined;
  const { plan, header } = template;
  const files = sources.map(({ file }) => file as DiskFile);
  const body = new BodyReader(sources[0], plan, options);
  try {
    await body.read(
      [{ alike: { files, header }, length: files.reduce((sum, { size }) => sum + size, 0), isLast: true }],
      () => runner,
    );
  } catch (error) {
    if (error instanceof QuantframeError) return undefined;
    throw error;
  }
  const { file: all, isClean } = fileTableOf(sources[0], plan, body);
  const { fileStarts, blankRows } = body;
  if (!fileStarts || !isClean || (sources.length > 1 && hasOrderedDates(body))) return undefined;
  if (sources.length === 1) return [all];
  const { line } = plan;
  return sources.map(({ name }, i) => {
    const start = fileStarts[i];
    const end = fileStarts[i + 1] ?? body.numRows;
    return {
      name,
      table: all.table.slice(start, end),
      lineOf: lineAfter.bind(undefined, line),
      blankInOmitted:
        all.blankInOmitted &&
        blankAmong(blankRows.filter((row) => row >= start && row < end).map((row) => row - start)),
    };
  });
}

function lineAfter(firstLine: number, row: number): number {
  return firstLine + row;
}
