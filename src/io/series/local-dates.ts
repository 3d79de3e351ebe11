import { Column } from '../../data/column.js';
import { DATE } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { fromNumbers } from '../../data/numbers.js';
import { ranksOf } from '../../data/ranks.js';
import { take } from '../../data/take.js';
import { MS_PER_DAY, NS_PER_MS, stepOf, toMilliseconds } from '../../data/time/time.js';
import { parseClock } from '../csv/time-text.js';

/** How many milliseconds a zone is ahead of UTC at a time, or NaN if the zone is not known. */
function offsetsOf(zone: string): (time: number) => number {
  const read = (text: string): number => 60_000 * (parseClock(`00:00${text}`)?.offset ?? Number.NaN);
  if (/^[+-]/.test(zone)) return () => read(zone);
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
    return (time) => read(format.format(time).replace(/.*GMT/, ''));
  } catch {
    return () => Number.NaN;
  }
}

/** Timestamps that all fall at midnight in their zone, as their calendar dates. Any other column is left as it is. */
export function toLocalDates(column: Column): Column {
  const { type } = column;
  if (type.kind !== 'timestamp' || !type.zone || column.length === 0) return column;
  const offsetAt = offsetsOf(type.zone);
  const dayOf = (stored: bigint): number => {
    const time = toMilliseconds(type, stored);
    return (stored * stepOf(type)) % NS_PER_MS === 0n ? (time + offsetAt(time)) / MS_PER_DAY : Number.NaN;
  };
  if (!Number.isInteger(dayOf(column.slice(0, 1).chunks[0].values[0] as bigint))) return column;
  const { ranks, distinct } = ranksOf(flatten(column));
  const days = new Float64Array(distinct.values.length);
  const daily = days.every((_, i) => Number.isInteger((days[i] = dayOf(distinct.values[i] as bigint))));
  return daily ? new Column(DATE, [take(fromNumbers(DATE, days), ranks)]) : column;
}
