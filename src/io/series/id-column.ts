import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { ranksOf } from '../../data/ranks.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { findName, idRank, isCodeName, isTimeName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import { columnNamed, type FileTable, freeName, seriesName } from './file-table.js';
import { constantColumn } from './long-form.js';

const MOST_OFFERED = 3;

function countDistinct(column: Column): number {
  return ranksOf(flatten(column)).distinct.values.length;
}

function ambiguity(file: FileTable, names: readonly string[]): QuantframeError {
  const problem = `may hold several series, told apart by ${names.join(' or by ')}.`;
  const choices = names.slice(0, MOST_OFFERED).map((name) => option('id', name));
  const several = names.length > 1 ? `, ${option('id', names)} if it takes all of them` : '';
  const remedy = `Set ${choices.join(' or ')}${several}, or ${option('id', false)} if it is one series.`;
  return new QuantframeError('AMBIGUOUS_ID', `${labelOf(file)} ${problem} ${remedy}`);
}

/** Whether two columns split the rows that have both into the same series. */
function agree(a: Column, b: Column): boolean {
  const [one, other] = [a, b].map((column) => ranksOf(flatten(column)));
  const [otherOf, oneOf] = [one, other].map(({ distinct }) => new Int32Array(distinct.values.length).fill(-1));
  for (let row = 0; row < a.length; row++) {
    const x = one.ranks[row];
    const y = other.ranks[row];
    if (x < 0 || y < 0 || (otherOf[x] === y && oneOf[y] === x)) continue;
    if (otherOf[x] >= 0 || oneOf[y] >= 0) return false;
    otherOf[x] = y;
    oneOf[y] = x;
  }
  return true;
}

/** The file's own spellings of the columns that the option `id` names. */
export function idColumnsNamed(file: FileTable, given: string | readonly string[] | false): string[] {
  if (given === false) return [];
  // The command line splits names at commas, although a column's name may have one.
  const whole = findName([given].flat().join(','), file.table.columnNames);
  return whole === undefined ? [...new Set([given].flat().map((name) => columnNamed(file, name)))] : [whole];
}

/** The column whose name says that it holds ids, if there is one. */
export function findNamedId(file: FileTable): string | undefined {
  const { table } = file;
  const named = table.schema.map((field) => ({ ...field, rank: idRank(field.name) }));
  const [ids, codes, labels] = [0, 1, 2].map((wanted) =>
    named
      .filter(({ rank, type }) => rank === wanted && (rank < 2 ? type.kind !== 'float' : type.kind === 'string'))
      .map(({ name }) => name),
  );
  const names = [ids, codes, labels].find(({ length }) => length > 0) ?? [];
  if (names.length > 1) throw ambiguity(file, names);
  return names[0];
}

/** Refuses a ticker beside a lasting code that tells another story: tickers change, and pass to other companies. */
function refuseRivals(file: FileTable, id: string): void {
  const { table } = file;
  const rival = table.schema.find(
    ({ name, type }) =>
      name !== id && idRank(name) === 1 && type.kind !== 'float' && !agree(table.column(id), table.column(name)),
  );
  if (rival) throw ambiguity(file, [rival.name, id]);
}

/** The column of ids, by its name or else as the only text that explains why times recur. None means one series. */
export function findId(file: FileTable, time: string): string[] {
  const named = findNamedId(file);
  // A column that is called just id says what it is.
  if (named !== undefined && !/id$/i.test(named)) refuseRivals(file, named);
  if (named !== undefined) return [named];
  const { table, index = [] } = file;
  if (index.length === 2 && index.includes(time)) return index.filter((name) => name !== time);
  const labels = table.schema
    .filter(
      ({ name, type }) =>
        (type.kind === 'string' || (type.kind !== 'float' && isCodeName(name))) && name !== time && !isTimeName(name),
    )
    .map(({ name }) => ({ name, column: table.column(name) }))
    .filter(({ column }) =>
      column.chunks.every(({ validity, dictionary }, i) => !validity && (i > 0 || !dictionary?.includes(''))),
    )
    .map(({ name, column }) => ({ name, distinct: countDistinct(column) }))
    .filter(({ distinct }) => distinct > 1);
  if (labels.length === 0) return [];
  const recurring = countDistinct(table.column(time)) < table.numRows;
  if (recurring && labels.length === 1) return [labels[0].name];
  // Ticks of several series need not share a time, so labels that recur leave doubt. Remarks that differ do not.
  const doubts = labels.filter(({ distinct }) => recurring || 2 * distinct <= table.numRows).map(({ name }) => name);
  if (doubts.length === 0) return [];
  throw ambiguity(file, doubts);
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
  const isTaken = (name: string): boolean => files.some(({ table }, i) => ids[i] !== name && table.columns.has(name));
  return freeName(ids.find((id) => id !== undefined) ?? 'id', isTaken);
}
