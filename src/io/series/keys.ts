import { isTemporal } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { isFieldName, isTimeName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import { missingRows, withoutEmptyRows } from './empty-rows.js';
import { type FileTable, freeName, rowError } from './file-table.js';
import { findId, idColumnsNamed } from './id-column.js';
import { jointId } from './joint-id.js';
import { refuseLookAlikes } from './look-alikes.js';
import type { SeriesOptions } from './options.js';
import { findPeriods, fromPeriods } from './periods-across.js';
import { completeTimes, findTime } from './time-column.js';
import { fromWide, guessWide } from './wide.js';

/** A file in long form, with the names of its keys. Without an `id` it is one series. */
export interface KeyedFile {
  readonly file: FileTable;
  readonly id?: string;
  readonly time: string;
  /** The file's own columns that make up the id. */
  readonly idColumns: readonly string[];
}

function requireValues(file: FileTable, name: string): void {
  const column = file.table.column(name);
  const hasEmptyText = [...new Set(column.chunks.map(({ dictionary }) => dictionary))].some((texts) =>
    texts?.includes(''),
  );
  const row = hasEmptyText ? column.toValues().findIndex((cell) => !cell) : (missingRows(column)[0] ?? -1);
  if (row >= 0) throw rowError('MISSING_KEY', file, row, `column ${name} is empty, and every row needs it.`);
}

/** If a file has no column of times because its columns are periods, the file in long form and the name of its times. */
function unfoldPeriods(file: FileTable, options: SeriesOptions): [FileTable, string] | undefined {
  const hasTimes =
    options.time !== undefined || file.table.schema.some(({ name, type }) => isTemporal(type) || isTimeName(name));
  const periods = hasTimes || options.wide === false ? undefined : findPeriods(file, options.dates);
  if (!periods) return undefined;
  const { wide, uses = [] } = options;
  if (wide) return [fromPeriods(file, periods, 'time', wide), 'time'];
  const name = uses.find((used) => isFieldName(used) || !file.table.columns.has(used)) ?? 'value';
  const problem = `has no column of times, but its columns ${periods.names[0]} to ${periods.names.at(-1)} look like periods.`;
  throw new QuantframeError(
    'NO_TIME',
    `${labelOf(file)} ${problem} If they are, name their values with ${option('wide', name)}.`,
  );
}

async function withId(file: FileTable, time: string, idColumns: readonly string[]): Promise<KeyedFile> {
  // A time of day beside the date is a part of the key.
  const kept = await withoutEmptyRows(file, (name) => idColumns.includes(name) || name === time || isTimeName(name));
  if (idColumns.length < 2) return { file: kept, id: idColumns[0], time, idColumns };
  const { table } = kept;
  const id = freeName('id', (name) => table.columns.has(name));
  const ids = jointId(idColumns.map((name) => table.column(name)));
  return { file: { ...kept, table: new Table([[id, ids], ...table.columns]) }, id, time, idColumns };
}

/** Finds the ids and times of a file, and puts it in long form. */
export async function findKeys(read: FileTable, options: SeriesOptions): Promise<KeyedFile> {
  const unfolded = unfoldPeriods(read, options);
  const [long, time] = unfolded ?? [read, findTime(read, options.time)];
  requireValues(long, time);
  const file = completeTimes(long, time);
  if (options.wide && !unfolded) return { file: fromWide(file, time, options.wide), id: 'id', time, idColumns: [] };
  const idColumns = options.id === undefined ? findId(file, time) : idColumnsNamed(file, options.id);
  for (const name of idColumns) requireValues(file, name);
  if (idColumns.length === 1 && options.id === undefined && file.lineOf) refuseLookAlikes(file, idColumns[0], time);
  const mayBeWide = idColumns.length === 0 && options.id !== false && options.wide === undefined;
  const wide = mayBeWide && guessWide(file, time, options.uses);
  return wide ? { file: fromWide(file, time, wide), id: 'id', time, idColumns } : withId(file, time, idColumns);
}
