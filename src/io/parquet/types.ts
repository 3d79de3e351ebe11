import type { SchemaElement, SchemaTree } from 'hyparquet';
import { BIGINT, BOOLEAN, DATE, type DataType, FLOAT, INTEGER, STRING } from '../../data/data-type.js';
import { decimalType } from '../decoding/wide-numbers.js';

const UNITS = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' } as const;
const TEXT = /^(STRING|UTF8|ENUM|JSON)$/;

/** What the stored values mean. Older files have only a converted type, and newer types have only a logical one. */
export function meaningOf({ logical_type: logical, converted_type: converted }: SchemaElement): string | undefined {
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? 'INT' : 'UINT'}_${logical.bitWidth}`;
  return logical ? (logical.type ?? 'UNKNOWN') : converted;
}

/** The digits of a decimal column, in all and after the point. */
export function digitsOf(element: SchemaElement): { precision: number; scale: number } {
  const { precision = 0, scale = 0 } = element.logical_type?.type === 'DECIMAL' ? element.logical_type : element;
  return { precision, scale };
}

/** The type that holds every value of a top-level Parquet column, if there is one. */
export function typeFromParquet({ element, children }: SchemaTree): DataType | undefined {
  if (children.length > 0 || element.repetition_type === 'REPEATED') return undefined;
  const { type, logical_type: logical } = element;
  const meaning = meaningOf(element);
  if (logical?.type === 'TIMESTAMP') {
    return { kind: 'timestamp', unit: UNITS[logical.unit], ...(logical.isAdjustedToUTC && { zone: 'UTC' }) };
  }
  if (meaning === 'TIMESTAMP_MILLIS') return { kind: 'timestamp', unit: 'ms', zone: 'UTC' };
  if (meaning === 'TIMESTAMP_MICROS') return { kind: 'timestamp', unit: 'us', zone: 'UTC' };
  if (meaning === 'DECIMAL') return decimalType(digitsOf(element).precision, digitsOf(element).scale);
  if (meaning === 'DATE') return DATE;
  if (meaning === 'UINT_32' || meaning === 'FLOAT16' || meaning === 'NULL') return FLOAT;
  if (meaning === 'UUID' || TEXT.test(meaning ?? '')) return STRING;
  if (meaning && !/^U?INT_/.test(meaning)) return undefined;
  if (type === 'INT96') return { kind: 'timestamp', unit: 'ns' };
  if (type === 'FIXED_LEN_BYTE_ARRAY' || !type) return undefined;
  // Impala and older writers store text as bare bytes.
  return { BOOLEAN, INT32: INTEGER, INT64: BIGINT, FLOAT, DOUBLE: FLOAT, BYTE_ARRAY: STRING }[type];
}

/** A column's Parquet type, for messages. */
export function describeParquet({ element, children }: SchemaTree): string {
  return (
    meaningOf(element) ??
    (children.length > 0 ? 'STRUCT' : element.repetition_type === 'REPEATED' ? 'LIST' : `${element.type}`)
  );
}
