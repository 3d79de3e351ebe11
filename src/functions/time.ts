// Timestamps are read in their column's zone, or else in UTC, unless the call names a zone. Dates have none.
import { cast } from '../data/cells/cast.js';
import { encodeRows, mapSlices } from '../data/cells/slices.js';
import { patternReader } from '../data/cells/time-text.js';
import {
  lastDays,
  localDates,
  monthsBetween,
  shiftedTimes,
  timeParts,
  timesAfterDays,
  truncatedTimes,
} from '../data/cells/times.js';
import { Column } from '../data/column.js';
import { DATE, type DataType, FLOAT, INTEGER, TIMESTAMP } from '../data/data-type.js';
import { toNumbers } from '../data/numbers.js';
import type { PartName } from '../data/time/calendar.js';
import { type Duration, parseDuration, parseStartOffset } from '../data/time/duration.js';
import { NS_PER_DAY, stepOf } from '../data/time/time.js';
import { type Zone, zoneOf } from '../data/time/zone.js';
import type { Work } from '../data/work.js';
import type { ColumnMap, TypedCall } from '../expr/column-bodies.js';
import type { Body, Declaration, Parameter } from '../expr/declaration.js';

/** Where the reference lists the functions of times. */
export const category = 'Dates and times';
const TIME: Parameter = { name: 'time', kind: 'time' };
/** The zone whose clock a call reads. */
export const ZONE: Parameter = { name: 'zone', kind: 'string', default: null };
/** How a call's text spells times. */
export const PATTERN: Parameter = { name: 'pattern', kind: 'string', default: null };
const OFFSET: Parameter = { name: 'offset', kind: 'string', default: null, namedOnly: true };

/** The zone in which a call reads a column of `type`. */
export function zoneFor({ constants }: TypedCall, type: DataType): Zone {
  const name = constants.zone ?? undefined;
  // A misspelt zone is refused even where the column has no use for one.
  const named = zoneOf(TIMESTAMP, name);
  return type.kind === 'string' ? named : zoneOf(type, name);
}

/** A length of time, or a number of days. It must be a whole number of milliseconds, and of the column's own steps. */
function durationFor({ types, refuse }: TypedCall, given: unknown): Duration {
  const duration = parseDuration(typeof given === 'number' ? `${given}d` : given);
  const step = Math.max(Number(stepOf(types[0])), 1e6);
  if (duration.nanoseconds % step === 0) return duration;
  const unit = step === 1e6 ? 'milliseconds' : step === Number(NS_PER_DAY) ? 'days' : 'seconds';
  return refuse(`needs a whole number of ${unit} for this column, not ${given}.`);
}

/** Gives the dates of a column of `type`, which holds times or text. */
function datesFor(call: TypedCall, type: DataType): (column: Column) => Work<Column> {
  const zone = zoneFor(call, type);
  if (type.kind === 'timestamp') return (column) => localDates(column, zone);
  if (type.kind === 'string' && typeof call.constants.pattern === 'string') {
    const zoned: DataType = { kind: 'timestamp', unit: 'ms', zone: call.constants.zone ?? undefined };
    const read = patternReader(call.constants.pattern, zoned, call.subject);
    return function* (column) {
      return yield* localDates(yield* read(column), zone);
    };
  }
  if (type.kind === 'date' || call.constants.zone === null) return (column) => cast(column, DATE, 'toDate');
  const zoned: DataType = { kind: 'timestamp', unit: 'ms', zone: call.constants.zone };
  return function* (column) {
    return yield* localDates(yield* cast(column, zoned, 'toDate'), zone);
  };
}

/** The body of a function that moves each time to another of its type, by a length of time. */
function moving(move: typeof truncatedTimes, lengthOf: (call: TypedCall) => Duration): Body {
  const prepare = (call: TypedCall): ColumnMap => {
    // A moved time no longer labels a bar.
    const { bars: _, ...type } = call.types[0];
    const duration = lengthOf(call);
    const zone = zoneFor(call, type);
    const offset = parseStartOffset(call.constants.offset, type);
    return { type, run: ([{ chunks }]) => move(new Column(type, chunks), duration, zone, offset) };
  };
  return { kind: 'map', prepare };
}

function timePart(name: PartName, description: string): Declaration {
  const prepare = (call: TypedCall): ColumnMap => {
    const zone = zoneFor(call, call.types[0]);
    return { type: INTEGER, run: ([times]) => timeParts(times, name, zone) };
  };
  const example = `${name}(date)`;
  return { name, category, description, example, parameters: [TIME, ZONE], body: { kind: 'map', prepare } };
}

export const TIME_FUNCTIONS: readonly Declaration[] = [
  timePart('year', 'The year.'),
  timePart('quarter', 'The quarter, from 1 to 4.'),
  timePart('month', 'The month, from 1 to 12.'),
  timePart('weekOfYear', 'The ISO 8601 week, from 1 to 53.'),
  timePart('dayOfYear', 'The day of the year, from 1 to 366.'),
  timePart('dayOfMonth', 'The day of the month, from 1 to 31.'),
  timePart('dayOfWeek', 'The day of the week, from 1 for Sunday to 7 for Saturday, as in Spark.'),
  timePart('hour', 'The hour, from 0 to 23.'),
  timePart('minute', 'The minute, from 0 to 59.'),
  timePart('second', 'The whole second, from 0 to 59.'),
  {
    name: 'dateTrunc',
    category,
    description:
      "The start of the interval that a time is in: 'month', 'week' (from Monday), 'day', '5m' and so on. An offset such as '09:30' moves the starts.",
    example: "dateTrunc('month', date)",
    parameters: [{ name: 'every', kind: 'value' }, TIME, ZONE, OFFSET],
    result: 'time',
    body: moving(truncatedTimes, (call) => {
      const every = durationFor(call, call.constants.every);
      return every.nanoseconds + every.months > 0 ? every : call.refuse('needs a positive length of time.');
    }),
  },
  {
    name: 'dateAdd',
    category,
    description:
      "A time that is later by a number of days, which may vary by row, or by a length of time such as '3mo'.",
    example: "dateAdd(date, '1mo')",
    parameters: [TIME, { name: 'duration', kind: 'value', mayVary: true }, ZONE],
    result: 'time',
    body: {
      kind: 'map',
      prepare(call) {
        const { bars: _, ...type } = call.types[0];
        const zone = zoneFor(call, type);
        const duration = call.types.length === 1 && durationFor(call, call.constants.duration);
        const run: ColumnMap['run'] = ([{ chunks }, days]) => {
          const times = new Column(type, chunks);
          return duration ? shiftedTimes(times, duration, zone) : timesAfterDays(times, days, zone);
        };
        return { type, run };
      },
    },
  },
  {
    name: 'lastDay',
    category,
    description: 'The date on which the month ends.',
    example: 'lastDay(date)',
    parameters: [{ name: 'time', kind: 'time or text' }, ZONE],
    result: 'time',
    body: {
      kind: 'map',
      prepare(call) {
        const dates = datesFor(call, call.types[0]);
        return {
          type: DATE,
          *run([times]) {
            return yield* lastDays(yield* dates(times));
          },
        };
      },
    },
  },
  {
    name: 'monthsBetween',
    category,
    description:
      'The months from start to end: whole between equal or last days of months, and else with 31 days to one.',
    example: "monthsBetween(date, '2020-02-29')",
    parameters: [
      { name: 'end', kind: 'time or text' },
      { name: 'start', kind: 'time or text' },
      { name: 'roundOff', kind: 'boolean', default: true },
      ZONE,
    ],
    body: {
      kind: 'map',
      prepare(call) {
        const zone = call.constants.zone ?? call.types.find((type) => type.kind === 'timestamp')?.zone;
        const types = call.types.map(
          (type): DataType => (type.kind === 'string' ? { kind: 'timestamp', unit: 'ms', zone } : type),
        );
        const zones = types.map((type) => zoneFor(call, type));
        return {
          type: FLOAT,
          *run([end, start]) {
            const times = [yield* cast(end, types[0], 'monthsBetween'), yield* cast(start, types[1], 'monthsBetween')];
            return yield* monthsBetween(times, zones, call.constants.roundOff);
          },
        };
      },
    },
  },
  {
    name: 'dateDiff',
    category,
    description: 'The calendar days from start to end.',
    example: "dateDiff(date, '2020-02-01')",
    parameters: [{ name: 'end', kind: 'time or text' }, { name: 'start', kind: 'time or text' }, ZONE],
    body: {
      kind: 'map',
      prepare(call) {
        const [endDates, startDates] = call.types.map((type) => datesFor(call, type));
        return {
          type: FLOAT,
          *run([end, start]) {
            const starts = yield* startDates(start);
            return yield* mapSlices(yield* endDates(end), FLOAT, (chunk, offset) => {
              const days = toNumbers(chunk);
              const earlier = encodeRows(starts, toNumbers, offset, offset + days.length);
              for (let row = 0; row < days.length; row++) days[row] -= earlier[row];
              return { values: days };
            });
          },
        };
      },
    },
  },
  {
    name: 'toDate',
    category,
    description: 'The date of a timestamp, or of text, which is read by a pattern or else as cast reads it.',
    example: 'toDate(date)',
    parameters: [{ name: 'time', kind: 'time or text' }, PATTERN, ZONE],
    result: 'time',
    body: {
      kind: 'map',
      prepare(call) {
        const dates = datesFor(call, call.types[0]);
        return { type: DATE, run: ([times]) => dates(times) };
      },
    },
  },
];
