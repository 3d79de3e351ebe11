import type { ParquetParsers, SchemaTree, Statistics } from 'hyparquet';
import type { DataType } from '../../data/data-type.js';
import type { Condition } from '../../data/source.js';
import { rulesOut } from '../decoding/bounds.js';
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

/** Whether the statistics of a column in a row group prove that none of its rows meets the condition. */
export function statisticsRuleOut(condition: Condition, type: DataType, statistics: Statistics, rows: number): boolean {
  // The older `min` and `max` have no agreed order for text or unsigned numbers.
  const bounds = { least: statistics.min_value, greatest: statistics.max_value };
  return Number(statistics.null_count) === rows || rulesOut(condition, type, bounds);
}
