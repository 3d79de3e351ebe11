import { allValid, type Chunk, setMissing } from '../../../data/chunk.js';
import { TIMESTAMP } from '../../../data/data-type.js';
import { fromNumbers } from '../../../data/numbers.js';
import type { DateOrder } from '../../../data/time/parse-date.js';
import { parseWallTime, type WallTime } from '../../../data/time/parse-time.js';
import { timeParser } from '../../../data/time/pattern.js';
import { MS_PER_DAY } from '../../../data/time/time.js';
import { meaningsOf } from './cell-text.js';
import { type CsvCells, type Format, firstCell, type Reading } from './format.js';
import { isMissingText } from './missing.js';
import { NUMERIC_TIMES, type TimeParser } from './numeric-times.js';

/** Some times. */
export interface TimesPart {
  /** Days, if every time is a midnight on its own clock. Otherwise instants in milliseconds. */
  readonly chunk: Chunk;
  /** The offsets that occur, in milliseconds. A time without one has 0. */
  readonly offsets: readonly number[];
  /** Each row's offset, if they are days and have several. */
  readonly dayOffsets?: Int32Array;
  /** Each row's nanoseconds past its millisecond, unless none has any. */
  readonly nanos?: Int32Array;
}

/** A cell's time. `day` is NaN unless it is a midnight, and `instant` is NaN if it is missing. */
interface Moment {
  readonly day: number;
  readonly instant: number;
  readonly offset: number;
  readonly nanos: number;
  readonly ordered: boolean;
}

const NO_MOMENT: Moment = { day: 0, instant: Number.NaN, offset: 0, nanos: 0, ordered: false };

function momentOf({ wall, offset = 0, nanos, ordered = false }: WallTime): Moment {
  const day = wall / MS_PER_DAY;
  return {
    day: Number.isInteger(day) && nanos === 0 ? day : Number.NaN,
    instant: wall - offset,
    offset,
    nanos,
    ordered,
  };
}

function parserOf(spelling: string | undefined): TimeParser {
  return spelling === undefined ? parseWallTime : (NUMERIC_TIMES.get(spelling) ?? timeParser(spelling));
}

function timesOf(codes: Int32Array, moments: readonly Moment[]): TimesPart {
  const days = new Int32Array(moments.length);
  const offsets = new Set<number>();
  let isDaily = true;
  let isPrecise = false;
  let validity: Uint8Array | undefined;
  for (let i = 0, offset = Number.NaN; i < moments.length; i++) {
    const moment = moments[i];
    days[i] = moment.day;
    if (Number.isNaN(moment.day)) isDaily = false;
    if (moment.nanos !== 0) isPrecise = true;
    if (moment === NO_MOMENT) validity ??= allValid(codes.length);
    else if (moment.offset !== offset) offsets.add((offset = moment.offset));
  }
  if (!isDaily) {
    const instants = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) instants[row] = moments[codes[row]].instant;
    const nanos = isPrecise ? codes.map((code) => moments[code].nanos) : undefined;
    return { chunk: fromNumbers(TIMESTAMP, instants), offsets: [...offsets], nanos };
  }
  const dayOffsets = offsets.size > 1 ? codes.map((code) => moments[code].offset) : undefined;
  if (validity)
    for (let row = 0; row < codes.length; row++) if (moments[codes[row]] === NO_MOMENT) setMissing(validity, row);
  for (let row = 0; row < codes.length; row++) codes[row] = days[codes[row]];
  return { chunk: { values: codes, validity }, offsets: [...offsets], dayOffsets };
}

/** Dates and times. The style is the order of day, month and year. */
export function readTimes(cells: CsvCells, style: string, { spelling }: Format): Reading<TimesPart> {
  const parse = parserOf(spelling);
  const distinct = cells.distinct();
  const moments = meaningsOf(distinct.texts, cells.missing, `time ${style} ${spelling}`, ({ text }) => {
    const time = parse(text.trim(), style as DateOrder);
    return time ? momentOf(time) : isMissingText(text) ? NO_MOMENT : undefined;
  });
  const misfit = firstCell(distinct, moments.indexOf(undefined));
  if (misfit) return { style, misfit };
  const telling = firstCell(
    distinct,
    moments.findIndex((moment) => moment?.ordered),
  );
  return { style, telling, part: timesOf(distinct.codes, moments as Moment[]) };
}
