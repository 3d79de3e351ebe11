import { isNumeric, isTemporal } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { option, quoted } from '../input/messages.js';
import { isDateName, isTimeName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import { withClock } from './clock.js';
import { columnNamed, type FileTable, rowError } from './file-table.js';
import { toLocalDates } from './local-dates.js';

/** The name of the column of times: the only one of dates, or else the only one of numbers with a name like `step`. */
export function findTime(file: FileTable, given: string | undefined): string {
  if (given !== undefined) return columnNamed(file, given);
  const { schema, columnNames } = file.table;
  const temporal = schema.filter(({ type }) => isTemporal(type));
  const indexed = temporal.filter(({ name }) => file.index?.includes(name));
  if (indexed.length === 1) return indexed[0].name;
  const counting = schema.filter(({ name, type }) => isNumeric(type) && isTimeName(name));
  const names = (temporal.length > 0 ? temporal : counting).map(({ name }) => name);
  // A column called just Date is the row's own, beside ones such as "Ex date".
  const plain = temporal.map(({ name }) => name).filter(isDateName);
  if (names.length === 1 || plain.length === 1) return plain[0] ?? names[0];
  if (names.length > 1) {
    const problem = `has ${names.length} columns of times: ${names.join(', ')}.`;
    throw new QuantframeError(
      'AMBIGUOUS_TIME',
      `${labelOf(file)} ${problem} Choose one, as with ${option('time', names[0])}.`,
    );
  }
  const named = columnNames.find(isTimeName);
  const value = named && file.table.column(named).get(0);
  if (value) throw rowError('NO_TIME', file, 0, `${quoted(String(value))} in column ${named} is not a date.`);
  const problem = `has no column of dates among ${quoted(columnNames.join(', '))}.`;
  throw new QuantframeError(
    'NO_TIME',
    `${labelOf(file)} ${problem} Name the column that orders its rows with ${option('time', '…')}.`,
  );
}

/** The file with times that compare with those of other files: local midnights as dates, and dates with their clocks. */
export function completeTimes(file: FileTable, time: string): FileTable {
  const column = file.table.column(time);
  const complete = column.type.kind === 'date' ? withClock(file, column) : toLocalDates(column);
  return { ...file, table: new Table(new Map(file.table.columns).set(time, complete)) };
}
