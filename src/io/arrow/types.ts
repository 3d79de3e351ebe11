import * as arrow from 'apache-arrow';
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

/** In the order of Arrow's TimeUnit. */
const UNITS: readonly TimeUnit[] = ['s', 'ms', 'us', 'ns'];
const Is = arrow.DataType;

/** The type that holds every value of an Arrow type, if there is one. */
export function typeFromArrow(type: arrow.DataType): DataType | undefined {
  if (Is.isDictionary(type)) return typeFromArrow(type.dictionary);
  if (Is.isUtf8(type) || Is.isLargeUtf8(type) || Is.isUtf8View(type)) return STRING;
  if (Is.isDecimal(type)) return decimalType(type.precision, type.scale);
  // Writers put times of day into 64-bit dates, although the format says not to.
  if (Is.isDate(type)) return type.unit === arrow.DateUnit.DAY ? DATE : TIMESTAMP;
  if (Is.isTimestamp(type)) {
    return { kind: 'timestamp', unit: UNITS[type.unit], ...(type.timezone && { zone: type.timezone }) };
  }
  if (Is.isInt(type)) return type.bitWidth === 64 ? BIGINT : type.bitWidth === 32 && !type.isSigned ? FLOAT : INTEGER;
  if (Is.isBool(type)) return BOOLEAN;
  return Is.isFloat(type) || Is.isNull(type) ? FLOAT : undefined;
}

/** The Arrow type with the same layout, booleans aside. */
export function typeToArrow(type: DataType): arrow.DataType {
  switch (type.kind) {
    case 'float':
      return new arrow.Float64();
    case 'integer':
      return new arrow.Int32();
    case 'bigint':
      return new arrow.Int64();
    case 'boolean':
      return new arrow.Bool();
    case 'string':
      return new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
    case 'date':
      return new arrow.DateDay();
    case 'timestamp':
      return new arrow.Timestamp(UNITS.indexOf(type.unit), type.zone);
  }
}
