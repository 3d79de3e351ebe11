import { DATE, type DataType, INTEGER } from '../../../data/data-type.js';
import type { PartName } from '../../../data/time/calendar.js';
import { type Duration, parseDuration } from '../../../data/time/duration.js';
import { NS_PER_DAY, stepOf } from '../../../data/time/time.js';
import { type Zone, zoneOf } from '../../../data/time/zone.js';
import { callNode } from '../../../expr/syntax.js';
import { derive } from '../../../ops/bound.js';
import { localDates, shiftedTimes, timeParts, truncatedTimes } from '../../../ops/cells/times.js';
import type { Call, Native } from './call.js';
import { converted } from './constants.js';

const PART_NAMES: readonly PartName[] = [
  'year',
  'quarter',
  'month',
  'weekOfYear',
  'dayOfYear',
  'dayOfMonth',
  'dayOfWeek',
  'hour',
  'minute',
  'second',
];

function zoneArgument(call: Call, type: DataType, index: number): Zone {
  return zoneOf(type, call.constant(index) === undefined ? undefined : call.text(index));
}

function part(name: PartName): Native {
  return (call) => {
    const input = call.input(0, 'a time');
    const zone = zoneArgument(call, input.type, 1);
    return derive(INTEGER, [input], ([column]) => timeParts(column, name, zone));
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
  return derive(type, [input], ([column]) => truncatedTimes(column, every, zone));
};

const dateAdd: Native = (call) => {
  const input = call.input(0, 'a time');
  const { type } = input;
  const [by, zone] = [durationArgument(call, type, 1), zoneArgument(call, type, 2)];
  return derive(type, [input], ([column]) => shiftedTimes(column, by, zone));
};

const toDate: Native = (call) => {
  const input = call.input(0, 'a time or text');
  if (input.type.kind !== 'timestamp') return converted(input, DATE, 'toDate');
  const zone = zoneArgument(call, input.type, 1);
  return derive(DATE, [input], ([column]) => localDates(column, zone));
};

const dateDiff: Native = (call) => {
  const days = [0, 1].map((index) => {
    call.input(index, 'a time or text');
    return callNode('.cast', [callNode('.toDate', [call.node.args[index]]), { kind: 'literal', value: 'integer' }]);
  });
  return call.binder.bind(callNode('-', days));
};

/** Functions of dates and timestamps. */
export const TIME_FUNCTIONS: Readonly<Record<string, Native>> = {
  ...Object.fromEntries(PART_NAMES.map((name) => [name, part(name)])),
  dateTrunc,
  dateAdd,
  dateDiff,
  toDate,
};
