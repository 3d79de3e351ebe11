import { type Bars, type DataType, TIMESTAMP } from '../../data/data-type.js';
import { intervalEnd, truncate } from '../../data/time/calendar.js';
import { type Duration, parseDuration, parseStartOffset } from '../../data/time/duration.js';
import { barsOf } from '../../data/time/known-times.js';
import { NS_PER_MS, stepOf, toMilliseconds } from '../../data/time/time.js';
import { type Zone, zoneOf } from '../../data/time/zone.js';
import { QuantframeError } from '../../errors/error.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { isWide } from '../../runtime/panel/times.js';

/** Finds the bar of each stored time. It is quick for a time in the same bar as the last. */
export class BarGrid {
  /** The type of the bars' time column. */
  readonly type: DataType;
  readonly #every: Duration;
  readonly #zone: Zone;
  readonly #offset: number;
  #start: StoredTime = 0;
  #end: StoredTime = 0;

  constructor(source: DataType, bars: Bars) {
    this.type = barsOf(source, bars);
    this.#every = parseDuration(bars.every);
    // A misspelt zone is refused even where the column has no use for one.
    zoneOf(TIMESTAMP, bars.zone);
    this.#zone = zoneOf(source, bars.zone);
    this.#offset = parseStartOffset(bars.offset, source);
    if (this.#every.nanoseconds % 1e6 === 0) return;
    throw new QuantframeError('BAD_OPTION', `every must be a whole number of milliseconds, not ${bars.every}.`);
  }

  /** The start of the bar that a time is in. */
  startOf(time: StoredTime): StoredTime {
    if (time >= this.#start && time < this.#end) return this.#start;
    const start = truncate(toMilliseconds(this.type, time), this.#every, this.#zone, this.#offset);
    this.#start = this.stored(start);
    this.#end = this.stored(intervalEnd(start, this.#every, this.#zone, this.#offset));
    return this.#start;
  }

  /** The start of the next bar. */
  endOf(time: StoredTime): StoredTime {
    this.startOf(time);
    return this.#end;
  }

  /** Milliseconds since 1970 as a stored time. */
  stored(milliseconds: number): StoredTime {
    if (isWide(this.type)) return BigInt(milliseconds) * NS_PER_MS;
    const step = Number(stepOf(this.type));
    return step > 1e6 ? milliseconds / (step / 1e6) : milliseconds * (1e6 / step);
  }
}

/** How long after its bar's start a time is, in the column's steps. */
export function elapsedSince(start: StoredTime, time: StoredTime): number {
  return Number((time as number) - (start as number));
}
