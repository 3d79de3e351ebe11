import type { Chunk } from '../../column/chunk.js';
import { DATE, type DataType, INTEGER } from '../../column/data-type.js';
import { millisecondsOf } from '../../column/milliseconds.js';
import { fromNumbers } from '../../column/numbers.js';
import { NS_PER_DAY, stepOf } from '../../column/time.js';
import { callNode } from '../../expr/node.js';
import { cast } from '../algorithms/cast.js';
import { mapSlices } from '../algorithms/columns.js';
import { PARTS, shift, truncate } from '../time/calendar.js';
import { type Duration, parseDuration } from '../time/duration.js';
import { fromMilliseconds } from '../time/instants.js';
import { type Zone, zoneOf } from '../time/zone.js';
import { derive } from './bound.js';
import type { Call, Native } from './call.js';

/** Maps times, once for each run of them within one `grain` of milliseconds. Neighbouring rows are often that close. */
function mapTimes(type: DataType, chunk: Chunk, map: (instant: number) => number, grain = 1): Float64Array {
  const times = millisecondsOf(type, chunk);
  for (let row = 0, from = Number.NaN, result = Number.NaN; row < times.length; row++) {
    if (!(times[row] >= from && times[row] < from + grain)) {
      from = Math.floor(times[row] / grain) * grain;
      result = map(from);
    }
    times[row] = result;
  }
  return times;
}

/** Zones differ by whole seconds, so no part of a time changes within one. */
const SECOND = 1000;

function zoneArgument(call: Call, type: DataType, index: number): Zone {
  return zoneOf(type, call.constant(index) === undefined ? undefined : call.text(index));
}

function part(read: (local: number) => number): Native {
  return (call) => {
    const input = call.input(0, 'a time');
    const zone = zoneArgument(call, input.type, 1);
    const map = (chunk: Chunk) => mapTimes(input.type, chunk, (instant) => read(zone.toLocal(instant)), SECOND);
    return derive(INTEGER, [input], ([column]) =>
      mapSlices(column, INTEGER, (chunk) => fromNumbers(INTEGER, map(chunk))),
    );
  };
}

/** A length of time that is a whole number of milliseconds, and of the column's own steps. */
function durationArgument(call: Call, type: DataType, index: number): Duration {
  const given = call.constant(index);
  const duration = parseDuration(typeof given === 'number' ? `${given}d` : given);
  const step = Math.max(Number(stepOf(type)), 1e6);
  if (duration.nanoseconds % step === 0) return duration;
  const unit = step === 1e6 ? 'milliseconds' : step === Number(NS_PER_DAY) ? 'days' : 'seconds';
  return call.refuse('BAD_ARGUMENT', `needs a whole number of ${unit} for this column, not ${given}.`);
}

const dateTrunc: Native = (call) => {
  const input = call.input(1, 'a time');
  const { type } = input;
  const [every, zone] = [durationArgument(call, type, 0), zoneArgument(call, type, 2)];
  if (every.nanoseconds + every.months <= 0) call.refuse('BAD_ARGUMENT', 'needs a positive length of time.');
  const map = (chunk: Chunk) =>
    fromMilliseconds(
      type,
      mapTimes(type, chunk, (instant) => truncate(instant, every, zone), every.nanoseconds % 1e9 === 0 ? SECOND : 1),
    );
  return derive(type, [input], ([column]) => mapSlices(column, type, map));
};

const dateAdd: Native = (call) => {
  const input = call.input(0, 'a time');
  const { type } = input;
  const [by, zone] = [durationArgument(call, type, 1), zoneArgument(call, type, 2)];
  const map = (chunk: Chunk): Chunk => {
    const moved = fromMilliseconds(
      type,
      mapTimes(type, chunk, (instant) => shift(instant, by, zone)),
    );
    if (stepOf(type) >= 1_000_000n) return moved;
    const [values, whole] = [chunk.values as BigInt64Array, fromMilliseconds(type, millisecondsOf(type, chunk)).values];
    const finer = (value: bigint, row: number): bigint => value + values[row] - (whole[row] as bigint);
    return { ...moved, values: (moved.values as BigInt64Array).map(finer) };
  };
  return derive(type, [input], ([column]) => mapSlices(column, type, map));
};

const toDate: Native = (call) => {
  const input = call.input(0);
  if (input.type.kind !== 'timestamp') return derive(DATE, [input], ([column]) => cast(column, DATE, 'toDate'));
  const zone = zoneArgument(call, input.type, 1);
  const map = (chunk: Chunk) => fromMilliseconds(DATE, mapTimes(input.type, chunk, zone.toLocal, SECOND));
  return derive(DATE, [input], ([column]) => mapSlices(column, DATE, map));
};

const dateDiff: Native = (call) => {
  const days = [0, 1].map((index) => {
    call.input(index);
    return callNode('.cast', [callNode('.toDate', [call.node.args[index]]), { kind: 'literal', value: 'integer' }]);
  });
  return call.binder.bind(callNode('-', days));
};

/** Functions of dates and timestamps. */
export const TIME_FUNCTIONS: Readonly<Record<string, Native>> = {
  ...Object.fromEntries(Object.entries(PARTS).map(([name, read]) => [name, part(read)])),
  dateTrunc,
  dateAdd,
  dateDiff,
  toDate,
};
