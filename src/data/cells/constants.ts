import { QuantframeError } from '../../errors/error.js';
import { Column } from '../column.js';
import { columnFrom } from '../column-from.js';
import { commonType, refuseCast } from '../common-type.js';
import { type DataType, isTemporal, typeName, type Value } from '../data-type.js';
import { fromNumbers, toNumbers } from '../numbers.js';
import { parseInstant, parseTime } from '../time/parse-time.js';
import { NS_PER_MS, stepOf } from '../time/time.js';

/** The coarsest type that holds the times which some text spells. */
function typeOfTimes(texts: readonly Value[]): DataType {
  const times = texts.flatMap((text) => parseInstant(String(text)) ?? []);
  if (times.every(({ dateOnly }) => dateOnly)) return { kind: 'date' };
  const types = (['ms', 'us', 'ns'] as const).map((unit): DataType => ({ kind: 'timestamp', unit }));
  return types.find((type) => times.every(({ nanoseconds }) => nanoseconds % stepOf(type) === 0n)) as DataType;
}

/** A Date or text as a type stores it. */
function storedTime(value: Value, type: DataType, subject: string): bigint {
  const text = value instanceof Date ? value.toISOString() : String(value).trim();
  const stored = value instanceof Date ? (BigInt(+value) * NS_PER_MS) / stepOf(type) : parseTime(text, type);
  return stored !== undefined && BigInt.asIntN(64, stored) === stored ? stored : refuseCast(subject, text, type);
}

const isPresent = (value: Value): boolean => value !== null && !Number.isNaN(value);

/**
 * Constants that are to stand beside cells of the type `like`, as a column of a type that holds both exactly. Text
 * beside times is read as times.
 */
export function cellsBeside(like: DataType, values: readonly Value[], subject: string): Column {
  const all = (test: (value: Value) => boolean): boolean => values.every((value) => !isPresent(value) || test(value));
  const mapped = (map: (value: Value) => Value): Column =>
    columnFrom(
      subject,
      values.map((value) => (isPresent(value) ? map(value) : null)),
    );
  const asLong =
    like.kind !== 'float' &&
    all((value) => typeof value === 'bigint' || Number.isInteger(value)) &&
    (like.kind === 'bigint' || values.some((value) => typeof value === 'bigint'));
  let column = asLong ? mapped((value) => BigInt(value as number)) : columnFrom(subject, values);
  let own = column.type;
  const first = values.find(isPresent) ?? null;
  if (first === null || (like.kind === 'integer' && all((v) => typeof v === 'number' && v === (v | 0)))) own = like;
  else if (own.kind === 'string' && isTemporal(like)) own = typeOfTimes(values);
  else if (own.kind === 'bigint' && like.kind === 'float') own = like;
  const type = commonType(like, own);
  if (!type) {
    const shown = typeof first === 'string' ? `'${first}'` : first instanceof Date ? first.toISOString() : first;
    throw new QuantframeError('TYPE_MISMATCH', `${subject} needs a ${typeName(like)} value, not ${shown}.`);
  }
  if (isTemporal(type)) column = mapped((value) => storedTime(value, type, subject));
  const [chunk] = column.chunks;
  const isStored = column.type.kind === (type.kind === 'timestamp' ? 'bigint' : type.kind);
  return new Column(type, [
    isStored ? chunk : fromNumbers(type, toNumbers(chunk), type.kind === 'string' ? [] : undefined),
  ]);
}
