import { allValid, type Chunk, isValid, setMissing } from '../chunk.js';
import { Column } from '../column.js';
import { refuseCast } from '../common-type.js';
import { type DataType, isTemporal, typeName } from '../data-type.js';
import { fromNumbers, toNumbers } from '../numbers.js';
import { fromMilliseconds, millisecondsOf, rescale } from '../time/instants.js';
import { parseTime } from '../time/parse-time.js';
import { formatIsoTime, NS_PER_MS, stepOf } from '../time/time.js';
import { zoneOf } from '../time/zone.js';
import type { Work } from '../work.js';
import { mapDistinct, type Stored } from './map-distinct.js';
import { mapSlices } from './slices.js';

/** Gives the cell for a value that cannot be converted, or throws. */
type Failure = (value: unknown) => null;

const DECIMAL = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|Infinity)$/i;
const TRUTHS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

/** The stored values of a type lie strictly between plus and minus this. Times stay within the range of a Date. */
function limitOf(type: DataType): number {
  if (isTemporal(type)) return Math.min((8.64e15 * 1e6) / Number(stepOf(type)), 2 ** 63);
  return type.kind === 'bigint' ? 2 ** 63 : 2 ** 31;
}

function parse(written: string, type: DataType, fail: Failure): Stored {
  const text = written.trim();
  if (text === '') return null;
  if (type.kind === 'boolean') return TRUTHS.get(text.toLowerCase()) ?? fail(written);
  if (type.kind === 'float') return DECIMAL.test(text) ? Number(text) : text === 'NaN' ? null : fail(written);
  const whole = isTemporal(type) ? parseTime(text, type) : /^[+-]?\d+$/.test(text) ? BigInt(text) : undefined;
  const bits = type.kind === 'integer' || type.kind === 'date' ? 32 : 64;
  if (whole === undefined || BigInt.asIntN(bits, whole) !== whole) return fail(written);
  return bits === 32 ? Number(whole) : whole;
}

function format(stored: number | bigint, type: DataType): string {
  return isTemporal(type) ? formatIsoTime(type, stored) : String(type.kind === 'boolean' ? stored !== 0 : stored);
}

function convertNumbers(chunk: Chunk, type: DataType, fail: Failure): Chunk {
  const numbers = toNumbers(chunk);
  if (type.kind === 'float') return { values: numbers };
  const [limit, wholes] = [limitOf(type), new Float64Array(numbers.length)];
  const isLong = chunk.values instanceof BigInt64Array && (type.kind === 'bigint' || type.kind === 'timestamp');
  if (isLong && limit === 2 ** 63) return chunk;
  const isFlag = type.kind === 'boolean';
  for (let row = 0; row < numbers.length; row++) {
    wholes[row] = isFlag ? Math.sign(Math.abs(numbers[row])) : Math.trunc(numbers[row]);
    if (wholes[row] >= limit || wholes[row] < -limit) wholes[row] = fail(chunk.values[row]) ?? Number.NaN;
  }
  const converted = fromNumbers(type, wholes);
  return isLong ? { values: chunk.values, validity: converted.validity } : converted;
}

function convertTimes(chunk: Chunk, from: DataType, to: DataType, fail: Failure): Chunk {
  // A date is a day on the wall calendar of the timestamps that it comes from or goes to.
  if (to.kind === 'date') return fromMilliseconds(to, millisecondsOf(from, chunk).map(zoneOf(from).toLocal));
  const instants = from.kind === 'date' && { values: millisecondsOf(from, chunk).map(zoneOf(to).toInstant) };
  const source = instants ? fromMilliseconds({ kind: 'timestamp', unit: 'ms' }, instants.values) : chunk;
  let { validity } = source;
  const values = rescale(source, instants ? NS_PER_MS : stepOf(from), stepOf(to), (row) => {
    if (isValid(source.validity, row)) fail(format(chunk.values[row], from));
    if (validity === source.validity) validity = validity?.slice() ?? allValid(chunk.values.length);
    setMissing(validity as Uint8Array, row);
  });
  return { values, validity };
}

/** A column as another type. A value that cannot be converted is an error that names `subject`, or else missing. */
export function* cast(column: Column, to: DataType, subject?: string): Work<Column> {
  const from = column.type;
  if (typeName(from) === typeName(to)) return from === to ? column : new Column(to, column.chunks);
  const fail: Failure = (value) => (subject === undefined ? null : refuseCast(subject, value, to));
  if (from.kind === 'string') return yield* mapDistinct([column], to, (text: string) => parse(text, to, fail));
  if (to.kind === 'string')
    return yield* mapDistinct([column], to, (stored: number) => format(stored, from), { oneToOne: true });
  const isTimes = isTemporal(from) && isTemporal(to);
  return yield* mapSlices(column, to, (chunk) =>
    isTimes ? convertTimes(chunk, from, to, fail) : convertNumbers(chunk, to, fail),
  );
}
