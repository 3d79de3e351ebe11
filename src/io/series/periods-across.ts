// Files with a row for each id and a column for each period, as retail sales and national statistics come.
import { Column } from '../../data/column.js';
import { DATE, FLOAT, isNumeric } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import { Table } from '../../data/table.js';
import { take } from '../../data/take.js';
import type { DateOrder } from '../../data/time/parse-date.js';
import { parseWallTime } from '../../data/time/parse-time.js';
import { MS_PER_DAY } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { labelOf } from '../input/source.js';
import type { FileTable } from './file-table.js';

/** The columns that are periods, and the day or the step that each stands for. */
export interface PeriodColumns {
  readonly names: readonly string[];
  readonly times: Column;
}

function asDates(file: FileTable, names: readonly string[], given: DateOrder | undefined): PeriodColumns | undefined {
  const orders: DateOrder[] = given ? [given] : ['dmy', 'mdy'];
  const dated = names.filter((name) => orders.some((order) => parseWallTime(name, order)?.dateOnly));
  const readings = orders.map((order) =>
    dated.map((name) => (parseWallTime(name, order)?.wall ?? Number.NaN) / MS_PER_DAY),
  );
  const [days, other = days] = readings.filter((own) => own.every(Number.isInteger));
  if (!days || dated.length < 2) return undefined;
  if (days.every((day, i) => day === other[i]))
    return { names: dated, times: new Column(DATE, [fromNumbers(DATE, Float64Array.from(days))]) };
  const remedy = `Set ${option('dates', 'dmy')} for the day first, or ${option('dates', 'mdy')} for the month first.`;
  throw new QuantframeError(
    'AMBIGUOUS_CSV',
    `The dates in the header of ${labelOf(file)} can be read in two ways. ${remedy}`,
  );
}

/** Names such as 2023 or d_1, which differ only in a number at their end. */
function asSteps(names: readonly string[]): PeriodColumns | undefined {
  const prefixOf = (name: string): string | undefined => /^(\D*)\d+$/.exec(name)?.[1];
  const prefix = names.map(prefixOf).findLast((own) => own !== undefined && own !== 'column');
  const steps = names.filter((name) => prefix !== undefined && prefixOf(name) === prefix);
  const values = Float64Array.from(steps, (name) => Number(name.slice(prefix?.length)));
  return steps.length < 2 ? undefined : { names: steps, times: new Column(FLOAT, [{ values }]) };
}

/** The columns of numbers that are named after dates or steps, if there are several. */
export function findPeriods(file: FileTable, order: DateOrder | undefined): PeriodColumns | undefined {
  const names = file.table.schema.filter(({ type }) => isNumeric(type)).map(({ name }) => name);
  return asDates(file, names, order) ?? asSteps(names);
}

/** The file with a row for each of its rows and periods: the period in `time`, and the cell in `name`. */
export function fromPeriods(file: FileTable, { names, times }: PeriodColumns, time: string, name: string): FileTable {
  const { table, lineOf } = file;
  const count = names.length;
  const values = new Float64Array(table.numRows * count);
  for (const [period, own] of names.entries()) {
    const cells = toNumbers(flatten(table.column(own)));
    for (let row = 0; row < cells.length; row++) values[row * count + period] = cells[row];
  }
  // An empty cell makes no row, as in a file with a column for each ticker.
  const cells = new Int32Array(values.length).map((_, i) => i).filter((i) => !Number.isNaN(values[i]));
  const rows = cells.map((cell) => cell / count);
  const repeated = (column: Column): Column =>
    new Column(column.type, () => [take(flatten(column), rows, true)], rows.length);
  const periods = new Set(names);
  const columns: [string, Column][] = [
    ...[...table.columns]
      .filter(([own]) => !periods.has(own))
      .map(([own, column]): [string, Column] => [own, repeated(column)]),
    [
      time,
      new Column(times.type, [
        take(
          flatten(times),
          cells.map((cell) => cell % count),
          true,
        ),
      ]),
    ],
    [name, new Column(FLOAT, [take({ values }, cells)])],
  ];
  return { ...file, table: new Table(columns), lineOf: lineOf && ((row) => lineOf(rows[row])) };
}
