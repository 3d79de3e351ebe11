import { DataFrame } from '../../api/frame/data-frame.js';
import { setOrigin } from '../../data/origins.js';
import { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { DATA_FILES } from '../input/file-names.js';
import { type Input, openInput } from '../input/input.js';
import { isTimeName } from '../input/names.js';
import { areParts, readBinary, readParts } from './binary.js';
import { missingRows, withoutEmptyRows } from './empty-rows.js';
import { type FileTable, placesIn, rowError } from './file-table.js';
import { findId, sharedIdName, withIds } from './id-column.js';
import { refuseLookAlikes } from './look-alikes.js';
import { checkSeriesOptions, type SeriesOptions } from './options.js';
import { readFiles } from './read-files.js';
import { stack } from './stack.js';
import { completeTimes, findTime } from './time-column.js';
import { fromWide, guessWide } from './wide.js';

/** Rows in long form, and the names of their keys: what `engine.frames.bind` takes. */
export interface Series {
  readonly frame: DataFrame;
  readonly id: string;
  readonly time: string;
}

interface KeyedFile {
  readonly file: FileTable;
  readonly id?: string;
  readonly time: string;
}

function requireValues(file: FileTable, name: string): void {
  const [row] = missingRows(file.table.column(name));
  if (row !== undefined) throw rowError('MISSING_KEY', file, row, `column ${name} is empty, and every row needs it.`);
}

async function findKeys(read: FileTable, options: SeriesOptions): Promise<KeyedFile> {
  const time = findTime(read, options.time);
  requireValues(read, time);
  const file = completeTimes(read, time);
  const id = options.wide ? undefined : findId(file, time, options.id);
  if (id !== undefined) requireValues(file, id);
  if (id !== undefined && options.id === undefined && file.lineOf) refuseLookAlikes(file, id, time);
  const wide = options.wide ?? (id === undefined && options.id !== false && guessWide(file, time, options.uses));
  if (wide) return { file: fromWide(file, time, wide), id: 'id', time };
  // A time of day beside the date is a part of the key.
  const isKey = (name: string): boolean => name === id || name === time || isTimeName(name);
  return { file: await withoutEmptyRows(file, isKey), id, time };
}

/** The table of `readSeries`, before it becomes a frame. */
export async function readSeriesTable(
  input: Input | readonly Input[],
  options: SeriesOptions,
): Promise<{ table: Table; id: string; time: string }> {
  const keyed: KeyedFile[] = [];
  const { sources } = openInput(input, DATA_FILES);
  for (const file of areParts(sources)
    ? [await readParts(sources, options)]
    : await readFiles(sources, options, readBinary)) {
    keyed.push(await findKeys(file, options));
  }
  const { time } = keyed[0];
  const id = sharedIdName(
    keyed.map(({ file }) => file),
    keyed.map((one) => one.id),
  );
  const files = keyed.map((one, i) => {
    const { name, table } = withIds(one.file, i, one.id, id);
    const kept = [...table.columns].filter(([other]) => other === one.time || other !== time);
    return { name, table: new Table(kept.map(([other, column]) => [other === one.time ? time : other, column])) };
  });
  const table = stack(files);
  setOrigin(table.column(time), placesIn(keyed.map(({ file }) => file)));
  return { table, id, time };
}

/**
 * Reads CSV, Arrow and Parquet files as one frame of series, and finds its id and time columns. Each file may be in
 * long form, be one series that is named after the file, or have a column for each ticker.
 */
export async function readSeries(input: Input | readonly Input[], options: SeriesOptions = {}): Promise<Series> {
  checkArity('readSeries', arguments, 2);
  checkSeriesOptions('readSeries', options);
  const { table, id, time } = await readSeriesTable(input, options);
  return { frame: DataFrame.from(table), id, time };
}
