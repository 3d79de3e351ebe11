import { type DataType, isNumeric, isTemporal, type Value } from '../../data/data-type.js';
import { compareText } from '../../data/dictionary.js';
import type { Condition } from '../../data/source.js';
import { NS_PER_MS, stepOf } from '../../data/time/time.js';

/** The least and the greatest of some values, as their column stores them, so far as they are known. */
export interface Bounds {
  readonly least: unknown;
  readonly greatest: unknown;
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

/** Whether the bounds of some rows prove that none of them meets the condition. */
export function rulesOut(condition: Condition, type: DataType, bounds: Bounds): boolean {
  const least = (value: Value): number => compare(type, bounds.least, value);
  const most = (value: Value): number => compare(type, bounds.greatest, value);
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
