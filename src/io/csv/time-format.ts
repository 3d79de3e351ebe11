import { Column } from '../../data/column.js';
import { DATE, type DataType, TIMESTAMP } from '../../data/data-type.js';
import { fromNumbers } from '../../data/numbers.js';
import type { DateOrder } from '../../data/time/parse-date.js';
import type { WallTime } from '../../data/time/parse-time.js';
import { MS_PER_DAY } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import type { Format } from './format.js';
import { isMissingText } from './missing.js';
import type { TimeParser } from './numeric-times.js';
import { detach } from './rows.js';

/** Enough for a century of days, which recur for each id. */
const MOST_REMEMBERED = 40_000;

/** The furthest from 1970, in milliseconds, that 64 bits of nanoseconds reach in every zone. */
const LAST_NANOS_MS = 2 ** 63 / 1e6 - MS_PER_DAY;

/** A day's text and its reading, with the day that last came after it. */
interface Known {
  readonly text: string;
  readonly time: WallTime;
  next?: Known;
}

/** Days already parsed, by parser, order and text. The files of one read share it, since they share their dates. */
export type TimeMemory = Map<TimeParser, Partial<Record<DateOrder, Map<string, Known>>>>;

/** The fields of each row's WallTime. Those that are all zero are left out. */
interface Times {
  readonly walls: Float64Array;
  offsets?: Int32Array;
  nanos?: Int32Array;
}

/** A missing time passes too. */
function isMidnight(wall: number): boolean {
  return !(wall - Math.floor(wall / MS_PER_DAY) * MS_PER_DAY);
}

function isDaily({ walls }: Times): boolean {
  // A typed array's own every() would box each number.
  for (let row = 0; row < walls.length; row++) if (!isMidnight(walls[row])) return false;
  return true;
}

function assemble(parts: Times[]): Column {
  const precise = parts.some(({ nanos }) => nanos);
  // Daily rows are stamped at midnight where they traded. As instants, those of one day would not compare.
  const daily = !precise && parts.every(isDaily);
  const unit = parts.some(({ nanos }) => nanos?.some((count) => count % 1000)) ? 'ns' : 'us';
  const type: DataType = daily ? DATE : precise ? { kind: 'timestamp', unit } : TIMESTAMP;
  const far =
    unit === 'ns' && parts.flatMap(({ walls }) => walls.find((wall) => Math.abs(wall) > LAST_NANOS_MS) ?? [])[0];
  if (far) {
    const problem = `Times with nanoseconds reach only from 1678 to 2261, but a column of them has ${new Date(far).toISOString()}.`;
    const rows = parts.reduce((sum, { walls }) => sum + walls.length, 0);
    return Column.unreadable(type, rows, new QuantframeError('BAD_CELL', problem));
  }
  const chunks = parts.map(({ walls, offsets, nanos }) => {
    for (let row = 0; row < walls.length; row++) {
      walls[row] = daily ? walls[row] / MS_PER_DAY : walls[row] - (offsets?.[row] ?? 0);
    }
    const chunk = fromNumbers(type, walls);
    if (!precise) return chunk;
    const step = unit === 'ns' ? 1 : 1000;
    const exact = (ms: bigint, row: number): bigint => ms * BigInt(1e6 / step) + BigInt((nanos?.[row] ?? 0) / step);
    return { ...chunk, values: (chunk.values as BigInt64Array).map(exact) };
  });
  return new Column(type, chunks);
}

/** Dates if every time is a midnight on its own clock, and otherwise timestamps as fine as the text. */
export function timeFormat(parse: TimeParser, orders: readonly DateOrder[], memory: TimeMemory): Format<Times> {
  const byOrder = memory.get(parse) ?? {};
  memory.set(parse, byOrder);
  return {
    noun: 'a date',
    option: 'dates',
    styles: orders,
    read(cells, style) {
      const order = style as DateOrder;
      const known = (byOrder[order] ??= new Map<string, Known>());
      const part: Times = { walls: new Float64Array(cells.length) };
      let telling = -1;
      let last: Known | undefined;
      for (let row = 0; row < cells.length; row++) {
        const cell = cells[row];
        // Days come in runs or in cycles, and comparing with a guess costs far less than hashing.
        let day = last?.next;
        if (day?.text !== cell) day = known.size > 0 ? known.get(cell) : undefined;
        const time = day ? day.time : parse(cell.trim(), order);
        if (!time && !isMissingText(cell)) return { misfit: row };
        if (!day && time && isMidnight(time.wall) && known.size < MOST_REMEMBERED) {
          day = { text: detach(cell), time, next: undefined };
          known.set(day.text, day);
        }
        if (last) last.next = day;
        last = day;
        part.walls[row] = time ? time.wall : Number.NaN;
        if (time?.offset) (part.offsets ??= new Int32Array(cells.length))[row] = time.offset;
        if (time?.nanos) (part.nanos ??= new Int32Array(cells.length))[row] = time.nanos;
        if (telling < 0 && time?.ordered) telling = row;
      }
      return { part, telling };
    },
    assemble,
  };
}
