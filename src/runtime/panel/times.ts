import { doubles } from '../../data/buffers.js';
import { allocate, type Chunk } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { halvesOf, setInt64 } from '../../data/int64.js';
import { toNumbers } from '../../data/numbers.js';
import type { StoredTime } from './panel.js';

const asNumbers = new WeakMap<Chunk, Float64Array>();

/** Whether a time column's values can pass 2^53. All others are handled as numbers, which is much faster. */
export function isWide(type: DataType): boolean {
  return type.kind === 'bigint' || (type.kind === 'timestamp' && type.unit === 'ns');
}

/** A calendar's times: bigints if the type is wide, and otherwise numbers. So equal times are `===`. */
export function timesOf(type: DataType, calendar: Chunk): ArrayLike<StoredTime> {
  const { values } = calendar;
  if (isWide(type) || !(values instanceof BigInt64Array)) return values;
  if (values.length === 1) return [Number(values[0])];
  if (!asNumbers.has(calendar)) asNumbers.set(calendar, toNumbers(calendar));
  return asNumbers.get(calendar) as Float64Array;
}

/** The reverse of `timesOf`. */
export function chunkOfTimes(type: DataType, times: readonly StoredTime[]): Chunk {
  if (typeof times[0] === 'bigint') return { values: new BigInt64Array(times as bigint[]) };
  const values = allocate(type, times.length);
  if (values instanceof BigInt64Array && times.length === 1) values[0] = BigInt(times[0]);
  else if (values instanceof BigInt64Array) {
    const halves = halvesOf(values);
    for (let i = 0; i < times.length; i++) setInt64(halves, i, times[i] as number);
  } else values.set(times as number[]);
  return { values };
}

/** Times that can be written to. */
export interface TimeList extends ArrayLike<StoredTime> {
  [index: number]: StoredTime;
  slice(): TimeList;
}

/** Room for times as `timesOf` gives them. In a plain array, each number would be an object for the collector. */
export function timeList(type: DataType, length: number): TimeList {
  return isWide(type) ? new Array<StoredTime>(length) : new Float64Array(length);
}

/** A copy for internal use only, as `doubles` gives. */
export function copyOfTimes(times: TimeList): TimeList {
  return times instanceof Float64Array ? doubles(times.length, times) : times.slice();
}

/** The earlier of two times. `Math.min` would refuse a bigint. */
export function minTime(a: StoredTime, b: StoredTime): StoredTime {
  if (b < a) return b;
  return a;
}

/** The later of two times. */
export function maxTime(a: StoredTime, b: StoredTime): StoredTime {
  if (b > a) return b;
  return a;
}

/** A time that is some of its column's steps earlier. */
export function earlierBy(time: StoredTime, steps: number): StoredTime {
  return typeof time === 'bigint' ? time - BigInt(Math.ceil(steps)) : time - Math.ceil(steps);
}
