import type { Column, Table } from 'quantframe';

/** The numbers in some rows of a result. Dates are milliseconds, and what is missing is NaN. */
export type Timeline = Record<'time' | 'price' | 'value' | 'decile', number[]>;

/** A column of any type but text, as numbers. */
export function numbersOf(column: Column<unknown>): number[] {
  return column.toValues().map((cell) => Number(cell ?? Number.NaN));
}

/** The columns of a result that charts draw. */
export function timelineOf(table: Table): Timeline {
  const [time, price, value, decile] = ['time', 'price', 'value', 'decile'].map((name) =>
    numbersOf(table.column(name)),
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

/** Revises a timeline's last row, or adds a later one, from one row of the newest values. */
export function extend(timeline: Timeline, newest: Timeline, row: number): void {
  const last = timeline.time.length - 1;
  if (newest.time[row] < timeline.time[last]) return;
  const place = newest.time[row] === timeline.time[last] ? last : last + 1;
  for (const name of ['time', 'price', 'value', 'decile'] as const) timeline[name][place] = newest[name][row];
}
