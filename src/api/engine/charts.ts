import { isTemporal } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import type { Table } from '../../data/table.js';
import { millisecondsOf } from '../../data/time/instants.js';
import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';

type SeriesId = string | number | bigint;

/** The times and then the named columns of one id's rows. Dates and timestamps are seconds since 1970. */
function seriesOf(table: Table, id: SeriesId, names: readonly string[]): [number[], ...(number | null)[][]] {
  const rows = table
    .column('id')
    .toValues()
    .flatMap((own, row) => (String(own) === String(id) ? row : []));
  const numbersOf = (name: string): (number | null)[] => {
    const column = table.column(name);
    if (column.type.kind === 'string') {
      throw new QuantframeError('TYPE_MISMATCH', `A chart takes numbers, and ${name} is text.`);
    }
    const chunk = flatten(column);
    const numbers = isTemporal(column.type)
      ? millisecondsOf(column.type, chunk).map((ms) => ms / 1000)
      : toNumbers(chunk);
    return rows.map((row) => (Number.isFinite(numbers[row]) ? numbers[row] : null));
  };
  return [numbersOf('time') as number[], ...names.map(numbersOf)];
}

/** One id's rows of a history as uPlot's data: the times in seconds, then each column, with null for a gap. */
export function toUplot(
  table: Table<unknown>,
  id: SeriesId,
  columns?: readonly string[],
): [number[], ...(number | null)[][]] {
  checkArity('toUplot', arguments, 3);
  return seriesOf(table as Table, id, columns ?? table.columnNames.filter((name) => name !== 'id' && name !== 'time'));
}

/**
 * One id's rows of a history as the data of a lightweight-charts series. `fields` gives the column for each field of a
 * point, as in `{ value: 'rsi' }` or `{ open: 'Open', … }`. A row that lacks one has only its time, which draws a gap.
 */
export function toLightweightCharts<K extends string>(
  table: Table<unknown>,
  id: SeriesId,
  fields: Readonly<Record<K, string>>,
): ({ time: number } & Partial<Record<K, number>>)[] {
  checkArity('toLightweightCharts', arguments, 3);
  const keys = Object.keys(fields);
  const [times, ...columns] = seriesOf(table as Table, id, Object.values(fields));
  return times.map((time, row) => {
    const cells = columns.map((column, i) => [keys[i], column[row]] as const);
    return { time, ...(cells.every(([, cell]) => cell !== null) && Object.fromEntries(cells)) } as never;
  });
}
