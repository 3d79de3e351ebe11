/** The length of one step of a timestamp. */
export type TimeUnit = 's' | 'ms' | 'us' | 'ns';

/** Says that a column's times label bars by their starts. A bar is known only at its end. */
export interface Bars {
  /** The length of a bar, such as `'5m'` or `'month'`. */
  readonly every: string;
  /** The zone whose clock the bars follow, if it is not the column's. */
  readonly zone?: string;
  /** Where bars start, if not at the usual times: a time of day such as `'09:30'`, or a length such as `'30m'`. */
  readonly offset?: string;
}

/** What a column holds. Every type is nullable. Only dates and timestamps can have `bars`. */
export type DataType = { readonly bars?: Bars } & (
  | { readonly kind: 'float' | 'integer' | 'bigint' | 'boolean' | 'string' | 'date' }
  | { readonly kind: 'timestamp'; readonly unit: TimeUnit; readonly zone?: string }
);

/** One cell, as users see it. */
export type Value = number | bigint | string | boolean | Date | null;

/** A named, typed column of a schema. */
export interface Field {
  readonly name: string;
  readonly type: DataType;
}

export const FLOAT: DataType = Object.freeze({ kind: 'float' });
export const INTEGER: DataType = Object.freeze({ kind: 'integer' });
export const BIGINT: DataType = Object.freeze({ kind: 'bigint' });
export const BOOLEAN: DataType = Object.freeze({ kind: 'boolean' });
export const STRING: DataType = Object.freeze({ kind: 'string' });
export const DATE: DataType = Object.freeze({ kind: 'date' });
/** The type of JavaScript's `Date`. */
export const TIMESTAMP: DataType = Object.freeze({ kind: 'timestamp', unit: 'ms' });

/** Whether the type holds numbers. */
export function isNumeric(type: DataType): boolean {
  return type.kind === 'float' || type.kind === 'integer' || type.kind === 'bigint';
}

/** Whether the type holds dates or timestamps. */
export function isTemporal(type: DataType): boolean {
  return type.kind === 'date' || type.kind === 'timestamp';
}

/** The type as messages spell it, which is also its identity: `float`, `timestamp[ns]`. */
export function typeName(type: DataType): string {
  return type.kind === 'timestamp' ? `timestamp[${type.unit}]` : type.kind;
}
