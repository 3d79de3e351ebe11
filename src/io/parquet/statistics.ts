import type { ParquetParsers, SchemaTree, Statistics } from 'hyparquet';
import { type DataType, isNumeric, isTemporal, type Value } from '../../data/data-type.js';
import { compareText } from '../../data/dictionary.js';
import type { Condition } from '../../data/source.js';
import { NS_PER_MS, stepOf } from '../../data/time/time.js';
import { meaningOf, typeFromParquet } from './types.js';

const asStored = <T>(stored: T): T => stored;

/** Leaves the times in statistics as they are stored, where a Date would round them. */
export const STORED_TIMES: Partial<ParquetParsers> = {
  dateFromDays: asStored,
  timestampFromMilliseconds: asStored,
  timestampFromMicroseconds: asStored,
  timestampFromNanoseconds: asStored,
};

/** Whether a column's statistics bound the values that we read from it. hyparquet rounds decimals differently. */
export function hasExactBounds(node: SchemaTree): boolean {
  return typeFromParquet(node) !== undefined && meaningOf(node.element) !== 'DECIMAL';
}

const isNumber = (value: unknown): value is number | bigint => typeof value === 'number' || typeof value === 'bigint';

/** Negative if the bound is below the value, positive if above, and NaN if there is no telling. */
function compare(type: DataType, bound: unknown, value: Value): number {
  const order = (a: number | bigint, b: number | bigint): number => (a < b ? -1 : a > b ? 1 : a <= b ? 0 : Number.NaN);
  if (isNumeric(type) && isNumber(bound) && isNumber(value)) return order(bound, value);
  if (isTemporal(type) && isNumber(bound) && value instanceof Date && !Number.isNaN(value.getTime())) {
    return order(BigInt(bound) * stepOf(type), BigInt(value.getTime()) * NS_PER_MS);
  }
  // A bound that was shortened in the middle of a character no longer sorts where its bytes do.
  const text = typeof bound === 'string' && typeof value === 'string' && !bound.includes('\ufffd');
  return text ? compareText(bound, value) : Number.NaN;
}

/** Whether the statistics of a column in a row group prove that none of its rows meets the condition. */
export function rulesOut(condition: Condition, type: DataType, statistics: Statistics, rows: number): boolean {
  if (Number(statistics.null_count) === rows) return true;
  // The older `min` and `max` have no agreed order for text or unsigned numbers.
  const least = (value: Value): number => compare(type, statistics.min_value, value);
  const most = (value: Value): number => compare(type, statistics.max_value, value);
  const outside = (value: Value): boolean => least(value) > 0 || most(value) < 0;
  switch (condition.operator) {
    case 'in':
      return condition.values.every(outside);
    case '==':
      return outside(condition.value);
    case '!=':
      return least(condition.value) === 0 && most(condition.value) === 0;
    case '<':
      return least(condition.value) >= 0;
    case '<=':
      return least(condition.value) > 0;
    case '>':
      return most(condition.value) <= 0;
    case '>=':
      return most(condition.value) < 0;
  }
}
