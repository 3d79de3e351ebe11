import { isNumeric, isTemporal } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { suggestPattern } from '../csv/kinds/suggest-pattern.js';
import { option, quoted } from '../input/messages.js';
import { isDateName, isTimeName } from '../input/names.js';
import { labelOf } from '../input/source.js';
import { withClock } from './clock.js';
import { columnNamed, type FileTable, rowError } from './file-table.js';
import { toLocalDates } from './local-dates.js';

const SAMPLED = 20;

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
  const textsOf = (name: string): string[] =>
    file.table
      .column(name)
      .slice(0, SAMPLED)
      .toValues()
      .map((cell) => String(cell ?? '').trim());
  // Yearly tables often leave their first column without a name.
  if (
    columnNames[0] === 'column1' &&
    file.table.numRows > 0 &&
    textsOf('column1').every((text) => /^(18|19|20)\d\d$/.test(text))
  )
    return 'column1';
  const texts = schema.filter(({ type }) => type.kind === 'string').map(({ name }) => name);
  for (const name of texts) {
    const pattern = suggestPattern(textsOf(name));
    if (pattern === undefined) continue;
    const problem = `${quoted(textsOf(name)[0])} in column ${name} is not a date in a usual spelling.`;
    throw rowError('NO_TIME', file, 0, `${problem} Set ${option('timeFormat', pattern)}.`);
  }
  const named = texts.find(isTimeName);
  const [value] = named ? textsOf(named) : [];
  const pattern = 'If it is one, give its pattern as the time format, in letters such as yyyy, MM, dd, HH, mm and ss.';
  if (value) throw rowError('NO_TIME', file, 0, `${quoted(value)} in column ${named} is not a date. ${pattern}`);
  const problem = `has no column of dates among ${quoted(columnNames.join(', '))}.`;
  const steps = schema.find(({ type }) => isNumeric(type))?.name;
  const remedy =
    steps === undefined ? '' : ` If a column of numbers orders its rows, name it, as with ${option('time', steps)}.`;
  throw new QuantframeError('NO_TIME', `${labelOf(file)} ${problem}${remedy}`);
}

/** The file with times that compare with those of other files: local midnights as dates, and dates with their clocks. */
export function completeTimes(file: FileTable, time: string): FileTable {
  const column = file.table.column(time);
  const complete = column.type.kind === 'date' ? withClock(file, column) : toLocalDates(column);
  if (complete === column) return file;
  return { ...file, table: new Table(new Map(file.table.columns).set(time, complete)) };
}
