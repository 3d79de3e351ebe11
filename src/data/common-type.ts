import { QuantframeError } from '../errors/error.js';
import { type DataType, isNumeric, isTemporal, typeName } from './data-type.js';
import { stepOf } from './time/time.js';

/** The type that holds the cells of both exactly, if there is one. */
export function commonType(a: DataType, b: DataType): DataType | undefined {
  if (typeName(a) === typeName(b)) return a;
  if (isTemporal(a) && isTemporal(b)) {
    const [finer, other] = stepOf(a) < stepOf(b) ? [a, b] : [b, a];
    return finer.kind === 'timestamp' && other.kind === 'timestamp'
      ? { ...finer, zone: finer.zone ?? other.zone }
      : finer;
  }
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  return a.kind === 'integer' ? b : b.kind === 'integer' ? a : undefined;
}

/** As `commonType`, or an error that says which columns disagree. */
export function requireCommonType(subject: string, a: DataType, b: DataType): DataType {
  const type = commonType(a, b);
  if (type) return type;
  const problem = `${subject} is ${typeName(a)} on one side and ${typeName(b)} on the other.`;
  throw new QuantframeError('TYPE_MISMATCH', `${problem} Cast one of them.`);
}

/** Says that a value does not fit a type. */
export function refuseCast(subject: string, value: unknown, type: DataType): never {
  const shown = typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : value;
  throw new QuantframeError('BAD_CAST', `${subject} has ${shown}, which cannot be converted to ${typeName(type)}.`);
}
