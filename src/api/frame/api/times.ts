// Functions of dates and timestamps. Timestamps are read in their column's zone, or UTC, unless a zone is given.
import { checkOptions } from '../../../errors/options.js';
import { type Expr, frameCall } from '../../../expr/expr.js';
import { input } from './arguments.js';
import type { InputColumns } from './typing.js';
import type { ColumnInput } from './window-functions.js';

/** The option of every calendar function. */
export interface ZoneOptions {
  /** A name such as `America/New_York`, or an offset such as `+05:30`. */
  readonly zone?: string;
}

type Part = <I extends ColumnInput>(column: I, options?: ZoneOptions) => Expr<number, InputColumns<I>>;

function zoneArgument(name: string, options: ZoneOptions): string[] {
  checkOptions(name, options, ['zone']);
  return options.zone === undefined ? [] : [options.zone];
}

function part(name: string): Part {
  return (column, options = {}) => frameCall(name, input(column), ...zoneArgument(name, options));
}

/** The year. */
export const year: Part = /* @__PURE__ */ part('year');
/** The quarter, from 1 to 4. */
export const quarter: Part = /* @__PURE__ */ part('quarter');
/** The month, from 1 to 12. */
export const month: Part = /* @__PURE__ */ part('month');
/** The ISO 8601 week, from 1 to 53. */
export const weekOfYear: Part = /* @__PURE__ */ part('weekOfYear');
/** The day of the year, from 1 to 366. */
export const dayOfYear: Part = /* @__PURE__ */ part('dayOfYear');
/** The day of the month, from 1 to 31. */
export const dayOfMonth: Part = /* @__PURE__ */ part('dayOfMonth');
/** The day of the week, from 1 for Sunday to 7 for Saturday, as in Spark. */
export const dayOfWeek: Part = /* @__PURE__ */ part('dayOfWeek');
/** The hour, from 0 to 23. */
export const hour: Part = /* @__PURE__ */ part('hour');
/** The minute, from 0 to 59. */
export const minute: Part = /* @__PURE__ */ part('minute');
/** The whole second, from 0 to 59. */
export const second: Part = /* @__PURE__ */ part('second');

/** The start of the interval that a time is in: `'month'`, `'week'` (from Monday), `'day'`, `'5m'` and so on. */
export function dateTrunc<I extends ColumnInput>(
  every: string,
  column: I,
  options: ZoneOptions = {},
): Expr<Date, InputColumns<I>> {
  return frameCall('dateTrunc', every, input(column), ...zoneArgument('dateTrunc', options));
}

/** A time that is later by a number of days, or by a length of time such as `'3mo'` or `'-90s'`. */
export function dateAdd<I extends ColumnInput>(
  column: I,
  by: number | string,
  options: ZoneOptions = {},
): Expr<Date, InputColumns<I>> {
  return frameCall('dateAdd', input(column), by, ...zoneArgument('dateAdd', options));
}

/** The calendar days from `start` to `end`. */
export function dateDiff<E extends ColumnInput | Date, S extends ColumnInput | Date>(
  end: E,
  start: S,
): Expr<number, InputColumns<E | S>> {
  return frameCall('dateDiff', input(end), input(start));
}

/** The date of a timestamp, or of ISO 8601 text. */
export function toDate<I extends ColumnInput>(column: I, options: ZoneOptions = {}): Expr<Date, InputColumns<I>> {
  return frameCall('toDate', input(column), ...zoneArgument('toDate', options));
}
