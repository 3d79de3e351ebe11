import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { ranksOf } from '../../data/ranks.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { idRank, isCodeName, isTimeName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import { columnNamed, type FileTable, seriesName } from './file-table.js';
import { constantColumn } from './long-form.js';

function countDistinct(column: Column): number {
  return ranksOf(flatten(column)).distinct.values.length;
}

function ambiguity(file: FileTable, names: readonly string[]): QuantframeError {
  const problem = `may hold several series, told apart by ${names.join(' or by ')}.`;
  const remedy = `Choose a column, as with ${option('id', names[0])}, or set ${option('id', false)} if it is one series.`;
  return new QuantframeError('AMBIGUOUS_ID', `${labelOf(file)} ${problem} ${remedy}`);
}

/** The column whose name says that it holds ids, if there is one. */
export function findNamedId(file: FileTable, given: string | false | undefined): string | undefined {
  if (given !== undefined) return given === false ? undefined : columnNamed(file, given);
  for (const rank of [0, 1, 2]) {
    const names = file.table.schema
      .filter(({ name, type }) => idRank(name) === rank && (rank < 2 ? type.kind !== 'float' : type.kind === 'string'))
      .map(({ name }) => name);
    if (names.length > 1) throw ambiguity(file, names);
    if (names.length === 1) return names[0];
  }
  return undefined;
}

/** The column of ids, by its name or else as the only text that explains why times recur. None means one series. */
export function findId(file: FileTable, time: string, given: string | false | undefined): string | undefined {
  const named = findNamedId(file, given);
  if (named !== undefined || given === false) return named;
  const { table, index = [] } = file;
  if (index.length === 2 && index.includes(time)) return index.find((name) => name !== time);
  const labels = table.schema
    .filter(
      ({ name, type }) =>
        (type.kind === 'string' || (type.kind !== 'float' && isCodeName(name))) && name !== time && !isTimeName(name),
    )
    .map(({ name }) => ({ name, column: table.column(name) }))
    .filter(({ column }) => column.chunks.every(({ validity }) => !validity))
    .map(({ name, column }) => ({ name, distinct: countDistinct(column) }))
    .filter(({ distinct }) => distinct > 1);
  if (labels.length === 0) return undefined;
  const recurring = countDistinct(table.column(time)) < table.numRows;
  if (recurring && labels.length === 1) return labels[0].name;
  // Ticks of several series need not share a time, so labels that recur leave doubt. Remarks that differ do not.
  const doubts = labels.filter(({ distinct }) => recurring || 2 * distinct <= table.numRows);
  if (doubts.length === 0) return undefined;
  throw ambiguity(
    file,
    doubts.map(({ name }) => name),
  );
}

/** The file with its ids in a column called `name`: those of column `id`, or else the name of the file. */
export function withIds(file: FileTable, position: number, id: string | undefined, name: string): FileTable {
  if (id === name) return file;
  const { table } = file;
  const ids = id === undefined ? constantColumn(seriesName(file, position), table.numRows) : table.column(id);
  return { ...file, table: new Table([[name, ids], ...[...table.columns].filter(([other]) => other !== id)]) };
}

/** What to call the ids of several files: as the first file that has any does, or else by a name that none uses. */
export function sharedIdName(files: readonly FileTable[], ids: readonly (string | undefined)[]): string {
  const isFree = (name: string): boolean => files.every(({ table }, i) => ids[i] === name || !table.columns.has(name));
  let name = ids.find((id) => id !== undefined) ?? 'id';
  while (!isFree(name)) name = `${name}_`;
  return name;
}
