import {
  BIGINT,
  BOOLEAN,
  DATE,
  type DataType,
  FLOAT,
  INTEGER,
  STRING,
  TIMESTAMP,
  type TimeUnit,
} from '../../data/data-type.js';
import { decimalType } from '../decoding/wide-numbers.js';
import { type ArrowType, nameOf } from './layout.js';

/** In the order of Arrow's TimeUnit. */
export const TIME_UNITS: readonly TimeUnit[] = ['s', 'ms', 'us', 'ns'];

/** The type that holds every value of an Arrow type, if there is one. */
export function typeFromArrow(type: ArrowType): DataType | undefined {
  const { bitWidth, precision = 0, scale = 0, unit = 0, timezone } = type;
  switch (nameOf(type)) {
    case 'Utf8':
    case 'LargeUtf8':
    case 'Utf8View':
      return STRING;
    case 'Decimal':
      return decimalType(precision, scale);
    case 'Date':
      // Writers put times of day into 64-bit dates, although the format says not to.
      return unit === 0 ? DATE : TIMESTAMP;
    case 'Timestamp':
      return TIME_UNITS[unit] && { kind: 'timestamp', unit: TIME_UNITS[unit], ...(timezone && { zone: timezone }) };
    case 'Int':
      // Polars writes 128 bits, which the format does not have.
      if (![8, 16, 32, 64].includes(bitWidth as number)) return undefined;
      return bitWidth === 64 ? BIGINT : bitWidth === 32 && !type.isSigned ? FLOAT : INTEGER;
    case 'Bool':
      return BOOLEAN;
    case 'Float':
    case 'Null':
      return FLOAT;
    default:
      return type.dictionary && typeFromArrow(type.dictionary);
  }
}

/** An Arrow type, for messages. */
export function describeArrow(type: ArrowType): string {
  return type.dictionary ? describeArrow(type.dictionary) : `${nameOf(type)}${type.bitWidth ?? ''}`;
}
