// Times to and from text and seconds. The patterns are those of data/time/pattern.ts.

import { cast } from '../data/cells/cast.js';
import { mapSlices } from '../data/cells/slices.js';
import { patternReader, patternWriter } from '../data/cells/time-text.js';
import type { Column } from '../data/column.js';
import { type DataType, FLOAT, isNumeric, STRING, TIMESTAMP, typeName } from '../data/data-type.js';
import { toNumbers } from '../data/numbers.js';
import { millisecondsOf } from '../data/time/instants.js';
import { fractionDigitsOf } from '../data/time/pattern.js';
import type { Work } from '../data/work.js';
import type { ColumnMap, TypedCall } from '../expr/column-bodies.js';
import type { Declaration, Parameter } from '../expr/declaration.js';
import { series } from './parameters.js';
import { category, PATTERN, ZONE, zoneFor } from './time.js';

const TIME_OR_TEXT: Parameter = { name: 'time', kind: 'time or text' };

/** The timestamps of a call's first argument. Dates, and text without an offset, are on the clock of the call's zone. */
function timestamps(call: TypedCall, pattern: string | null, subject?: string): ColumnMap {
  const [from] = call.types;
  const { zone } = call.constants;
  zoneFor(call, from);
  const digits = pattern === null ? 0 : fractionDigitsOf(pattern);
  const unit = digits > 6 ? 'ns' : digits > 3 ? 'us' : 'ms';
  const type: DataType = { ...(from.kind === 'timestamp' ? from : { kind: 'timestamp', unit }), ...(zone && { zone }) };
  const isPatterned = from.kind === 'string' && pattern !== null;
  const read = isPatterned ? patternReader(pattern, type, subject) : (column: Column) => cast(column, type, subject);
  return { type, run: ([column]) => read(column) };
}

/** A map whose results go through a further step. */
function andThen({ run }: ColumnMap, type: DataType, step: (column: Column) => Work<Column>): ColumnMap {
  return {
    type,
    *run(columns) {
      return yield* step(yield* run(columns));
    },
  };
}

const finiteOrMissing = (value: number): number => (Number.isFinite(value) ? value : Number.NaN);

function wholeSeconds(times: Column): Work<Column> {
  return mapSlices(times, FLOAT, (chunk) => {
    const values = millisecondsOf(times.type, chunk);
    for (let row = 0; row < values.length; row++) values[row] = Math.floor(values[row] / 1000);
    return { values };
  });
}

export const TIME_PATTERNS: readonly Declaration[] = [
  {
    name: 'toTimestamp',
    category,
    description:
      'The time that text spells, by a pattern or else as cast reads it. Text that does not fit is an error.',
    example: "toTimestamp(Stamp, 'dd/MM/yyyy HH:mm')",
    parameters: [TIME_OR_TEXT, PATTERN, ZONE],
    result: 'time',
    body: { kind: 'map', prepare: (call) => timestamps(call, call.constants.pattern, call.subject) },
  },
  {
    name: 'tryToTimestamp',
    category,
    description: 'As toTimestamp, but missing where the text does not fit.',
    example: "tryToTimestamp(Stamp, 'MM/dd/yyyy HH:mm')",
    parameters: [TIME_OR_TEXT, PATTERN, ZONE],
    result: 'time',
    body: { kind: 'map', prepare: (call) => timestamps(call, call.constants.pattern) },
  },
  {
    name: 'dateFormat',
    category,
    description: 'A time as text, by a pattern.',
    example: "dateFormat(date, 'dd/MM/yyyy HH:mm')",
    // Only an argument of any type reaches a function of an engine with all its digits.
    parameters: [{ name: 'time', kind: 'any' }, { name: 'pattern', kind: 'string' }, ZONE],
    result: 'string',
    body: {
      kind: 'map',
      prepare(call) {
        const [from] = call.types;
        if (isNumeric(from) || from.kind === 'boolean')
          call.refuse(`needs a time, but ${call.subject} is ${typeName(from)}. For seconds, use fromUnixtime.`);
        const times = timestamps(call, null, call.subject);
        return andThen(times, STRING, patternWriter(call.constants.pattern, zoneFor(call, times.type)));
      },
    },
  },
  {
    name: 'unixTimestamp',
    category,
    description: 'The whole seconds since 1970 of a time, or of text as toTimestamp reads it.',
    example: 'unixTimestamp(date)',
    parameters: [TIME_OR_TEXT, PATTERN, ZONE],
    body: {
      kind: 'map',
      prepare: (call) => andThen(timestamps(call, call.constants.pattern, call.subject), FLOAT, wholeSeconds),
    },
  },
  {
    name: 'fromUnixtime',
    category,
    description: 'Whole seconds since 1970 as text, by a pattern. An infinity is missing.',
    example: "fromUnixtime(Close, 'dd/MM/yyyy HH:mm')",
    parameters: [...series('seconds'), { name: 'pattern', kind: 'string', default: 'yyyy-MM-dd HH:mm:ss' }, ZONE],
    result: 'string',
    body: {
      kind: 'map',
      prepare(call) {
        const write = patternWriter(call.constants.pattern, zoneFor(call, TIMESTAMP));
        return {
          type: STRING,
          *run([seconds]) {
            const numbers = yield* mapSlices(seconds, FLOAT, (chunk) => ({
              values: toNumbers(chunk).map(finiteOrMissing),
            }));
            return yield* write(yield* cast(numbers, { kind: 'timestamp', unit: 's' }, call.subject));
          },
        };
      },
    },
  },
];
