import { DataFrame } from '../../api/frame/data-frame.js';
import { setOrigin } from '../../data/origins.js';
import { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { DATA_FILES } from '../input/file-names.js';
import { type Input, openInput } from '../input/input.js';
import type { ByteSource } from '../input/source.js';
import { areParts, readBinary, readParts } from './binary.js';
import { dropRows, rowBefore } from './drop-rows.js';
import { findDuplicates } from './duplicates.js';
import { placesIn } from './file-table.js';
import { sharedIdName, withIds } from './id-column.js';
import { findKeys, type KeyedFile } from './keys.js';
import { checkSeriesOptions, type SeriesOptions } from './options.js';
import { readFiles } from './read-files.js';
import { stack } from './stack.js';

/** Rows in long form, and the names of their keys: what `engine.frames.bind` takes. */
export interface Series {
  readonly frame: DataFrame;
  readonly id: string;
  readonly time: string;
}

/** The same as a table. */
export interface SeriesTable {
  readonly table: Table;
  readonly id: string;
  readonly time: string;
}

/** The rows as they were read. Few files repeat a key, and a caller that would notice one need not look for it first. */
interface UncheckedSeries extends SeriesTable {
  /** The rows without those that repeat another, or that lose to it. */
  withoutRepeats(): Promise<SeriesTable>;
}

/** The rows of all files, with their keys under the names that the first file has for them. */
function stackKeyed(keyed: readonly KeyedFile[]): SeriesTable {
  const { time } = keyed[0];
  const id = sharedIdName(
    keyed.map(({ file }) => file),
    keyed.map((one) => one.id),
  );
  const files = keyed.map((one, i) => {
    const file = withIds(one.file, i, one.id, id);
    if (one.time === time) return file;
    const kept = [...file.table.columns].filter(([other]) => other !== time);
    return { ...file, table: new Table(kept.map(([other, column]) => [other === one.time ? time : other, column])) };
  });
  return { table: stack(files), id, time };
}

/** `needed` are the columns that must be read, if not all. */
async function readSources(
  sources: readonly ByteSource[],
  options: SeriesOptions,
  needed: SeriesOptions['uses'],
): Promise<UncheckedSeries> {
  const reading = { ...options, uses: needed };
  const read = areParts(sources) ? [await readParts(sources, reading)] : await readFiles(sources, reading, readBinary);
  const keyed: KeyedFile[] = [];
  for (const file of read) keyed.push(await findKeys(file, options));
  const { table: all, id, time } = stackKeyed(keyed);

  const withoutRepeats = async (): Promise<SeriesTable> => {
    if (options.ticks && !options.duplicates) return { table: all, id, time };
    const { idColumns } = keyed[0];
    const { dropped, remedy } = findDuplicates(all, { id, time, idColumns }, options.duplicates) ?? {};
    // Whether two rows are the same depends on all of their cells, whichever ones a query reads.
    if (dropped?.length && !options.duplicates && needed && read.some(({ blankInOmitted }) => blankInOmitted)) {
      return (await readSources(sources, { ...options, onProgress: undefined }, undefined)).withoutRepeats();
    }
    const table = dropped?.length ? dropRows(all, dropped) : all;
    const placeOf = placesIn(keyed.map(({ file }) => file));
    setOrigin(table.column(time), { placeOf: dropped ? (row) => placeOf(rowBefore(dropped, row)) : placeOf, remedy });
    return { table, id, time };
  };
  return { table: all, id, time, withoutRepeats };
}

/** The table of `readSeries`, before repeated rows are left out. */
export function readUnchecked(input: Input | readonly Input[], options: SeriesOptions): Promise<UncheckedSeries> {
  const { sources } = openInput(input, DATA_FILES);
  // A stream cannot be read a second time for the columns that were left out.
  return readSources(sources, options, sources.every(({ size }) => size !== undefined) ? options.uses : undefined);
}

/** The table of `readSeries`, before it becomes a frame. */
export async function readSeriesTable(input: Input | readonly Input[], options: SeriesOptions): Promise<SeriesTable> {
  return (await readUnchecked(input, options)).withoutRepeats();
}

/**
 * Reads CSV, JSON, Excel, Arrow and Parquet files as one frame of series, and finds its id and time columns. Each file
 * may be in long form, be one series that is named after the file, or have a column for each ticker or period.
 */
export async function readSeries(input: Input | readonly Input[], options: SeriesOptions = {}): Promise<Series> {
  checkArity('readSeries', arguments, 2);
  checkSeriesOptions('readSeries', options);
  const { table, id, time } = await readSeriesTable(input, options);
  return { frame: DataFrame.from(table), id, time };
}
