import type { Column, DataType, Table } from 'quantframe';
import { moment } from '../../format';

/** The numbers in some rows of a result. Dates are milliseconds, and what is missing is NaN. */
export type Timeline = Record<'time' | 'price' | 'value' | 'decile', number[]>;

/** Whether a type is one of numbers. */
export const isNumeric = ({ kind }: DataType): boolean => ['float', 'integer', 'bigint'].includes(kind);

/** A column as numbers. Text is missing. */
export function numbersOf(column: Column<unknown>): number[] {
  return column.toValues().map((cell) => (cell === null || typeof cell === 'string' ? Number.NaN : Number(cell)));
}

/** A column of text or of times, as text. */
export function textsOf(column: Column<unknown>): (string | null)[] {
  return column
    .toValues()
    .map((cell) => (cell instanceof Date ? moment(cell.getTime(), true) : (cell as string | null)));
}

/** The columns of a result that charts draw. */
export function timelineOf(table: Table): Timeline {
  const [time, price, value, decile] = ['time', 'price', 'value', 'decile'].map((name) =>
    table.columnNames.includes(name) ? numbersOf(table.column(name)) : Array(table.numRows).fill(Number.NaN),
  );
  return { time, price, value, decile };
}

/** Each id's part of a history, which is in order of id. */
export function splitById(history: Table): Map<string, [start: number, end: number]> {
  const ids = history.column('id');
  const parts = new Map<string, [number, number]>();
  for (let start = 0; start < ids.length; ) {
    const id = ids.get(start);
    let last = start;
    for (let step = 2 ** 30; step >= 1; step /= 2) if (ids.get(last + step) === id) last += step;
    parts.set(String(id), [start, last + 1]);
    start = last + 1;
  }
  return parts;
}
