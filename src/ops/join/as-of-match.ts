import { type Chunk, isMissing } from '../../data/chunk.js';
import { type DataType, isTemporal, TIMESTAMP } from '../../data/data-type.js';
import { type Clock, type TimeReading, type Visibility, visibility } from '../../data/time/known-times.js';
import { floorDivide, stepOf } from '../../data/time/time.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { isWide, timeList, timesOf } from '../../runtime/panel/times.js';

/** Puts a chunk of stored times on a join's scale. */
type Scaling = (times: Chunk) => ArrayLike<StoredTime>;

/** The times of a join's two sides in one unit. A row sees the other side's rows that are `known` by what it `sees`. */
export interface JoinScale {
  /** The type whose unit that is. */
  readonly type: DataType;
  readonly sees: Scaling;
  readonly known: Scaling;
  readonly ownLabels: Scaling;
  readonly otherLabels: Scaling;
}

/** The most distinct times whose readings are remembered at once. */
const MOST_REMEMBERED = 1 << 20;

/** Without a reading, times only change their unit, to one that is no coarser. */
function scaling(from: DataType, to: DataType, read?: TimeReading): Scaling {
  const factor = stepOf(from) / stepOf(to);
  if (!read && factor === 1n) return (chunk) => timesOf(from, chunk);
  const narrowFactor = Number(factor);
  return (chunk) => {
    const stored = timesOf(from, chunk);
    const times = timeList(to, stored.length);
    const seen = new Map<StoredTime, StoredTime>();
    const isNarrow = !isWide(to);
    for (let row = 0; row < stored.length; row++) {
      if (isMissing(chunk, row)) continue;
      const time = stored[row];
      if (!read) times[row] = isNarrow ? (time as number) * narrowFactor : BigInt(time) * factor;
      else if (seen.has(time)) times[row] = seen.get(time) as StoredTime;
      else {
        if (seen.size === MOST_REMEMBERED) seen.clear();
        const exact = floorDivide(read(time), stepOf(to));
        seen.set(time, (times[row] = isNarrow ? Number(exact) : exact));
      }
    }
    return times;
  };
}

/** The scale on which the rows of one clock are matched with those of another. */
export function joinScale(own: Clock, other: Clock): JoinScale {
  const areDates = [own, other].every(({ type }) => type.kind === 'date' && !type.bars);
  const isPlain = !isTemporal(own.type) || areDates;
  const { sees, known } = isPlain ? ({} as Visibility) : visibility(own, other);
  const units = sees || known ? [own.type, other.type, TIMESTAMP] : [own.type, other.type];
  const [type] = units.sort((a, b) => Number(stepOf(a) - stepOf(b)));
  return {
    type,
    sees: scaling(own.type, type, sees),
    known: scaling(other.type, type, known),
    ownLabels: scaling(own.type, type),
    otherLabels: scaling(other.type, type),
  };
}

/**
 * The search at the heart of every as-of join: in a run of rising times from `first` up to `end`, the position after the
 * last that is at most `time`. `hint` is the answer for the row before, so rows in time order need no search.
 */
export function positionAfter(
  times: ArrayLike<StoredTime>,
  first: number,
  end: number,
  time: StoredTime,
  hint: number,
): number {
  let low = first;
  let high = end;
  if (hint > first && times[hint - 1] > time) high = hint - 1;
  else {
    // Gallop, since the answer is mostly at the hint or just past it.
    low = hint;
    for (let stride = 1; low + stride - 1 < high; stride *= 2) {
      if (times[low + stride - 1] > time) high = low + stride - 1;
      else low += stride;
    }
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle] > time) high = middle;
    else low = middle + 1;
  }
  return low;
}
