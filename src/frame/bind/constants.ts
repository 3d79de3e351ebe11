import type { Column } from '../../column/column.js';
import { columnFrom } from '../../column/column-from.js';
import { type DataType, isTemporal, typeName, type Value } from '../../column/data-type.js';
import { parseIsoTime, stepOf } from '../../column/time.js';
import { finish } from '../../column/work.js';
import { QuantframeError } from '../../errors/error.js';
import { printValue } from '../../expr/print.js';
import { cast } from '../algorithms/cells/cast.js';
import { repeat } from '../algorithms/cells/columns.js';
import { type Bound, derive } from './bound.js';
import { commonType } from './common-type.js';

/** The first cell of a column, in every row. */
export function constant(cell: Column): Bound {
  return derive(cell.type, [], (_, { table }) => repeat(cell, table.numRows));
}

/** The same expression as another type. A value that does not fit is an error that names `subject`. */
export function converted(bound: Bound, type: DataType, subject: string): Bound {
  return bound.type === type ? bound : derive(type, [bound], ([column]) => cast(column, type, subject));
}

/** The coarsest type that holds the times which some text spells. */
function typeOfTimes(texts: readonly Value[]): DataType {
  const times = texts.flatMap((text) => parseIsoTime(String(text)) ?? []);
  if (times.every(({ dateOnly }) => dateOnly)) return { kind: 'date' };
  const types = (['ms', 'us', 'ns'] as const).map((unit): DataType => ({ kind: 'timestamp', unit }));
  return types.find((type) => times.every(({ nanoseconds }) => nanoseconds % stepOf(type) === 0n)) as DataType;
}

/**
 * Constants that are to stand beside cells of the type `like`, as a column of a type that holds both exactly. Text
 * beside times is read as times.
 */
export function cellsBeside(like: DataType, values: readonly Value[], subject: string): Column {
  const isPresent = (value: Value): boolean => value !== null && !Number.isNaN(value);
  const all = (test: (value: Value) => boolean): boolean => values.every((value) => !isPresent(value) || test(value));
  const asLong =
    like.kind !== 'float' &&
    all((value) => typeof value === 'bigint' || Number.isInteger(value)) &&
    (like.kind === 'bigint' || values.some((value) => typeof value === 'bigint'));
  const column = columnFrom(
    subject,
    asLong ? values.map((v) => (Number.isInteger(v) ? BigInt(v as number) : v)) : values,
  );
  const first = values.find(isPresent);
  let own = column.type;
  if (first === undefined || (like.kind === 'integer' && all((v) => typeof v === 'number' && v === (v | 0))))
    own = like;
  else if (own.kind === 'string' && isTemporal(like)) own = typeOfTimes(values);
  else if (own.kind === 'bigint' && like.kind === 'float') own = like;
  const type = commonType(like, own);
  if (type) return finish(cast(column, type, subject));
  throw new QuantframeError(
    'TYPE_MISMATCH',
    `${subject} needs a ${typeName(like)} value, not ${printValue(first ?? null)}.`,
  );
}
