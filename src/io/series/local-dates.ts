import { Column } from '../../data/column.js';
import { DATE } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { fromNumbers } from '../../data/numbers.js';
import { ranksOf } from '../../data/ranks.js';
import { take } from '../../data/take.js';
import { MS_PER_DAY, NS_PER_MS, stepOf, toMilliseconds } from '../../data/time/time.js';
import { type Zone, zoneOf } from '../../data/time/zone.js';

/** Timestamps that all fall at midnight in their zone, as their calendar dates. Any other column is left as it is. */
export function toLocalDates(column: Column): Column {
  const { type } = column;
  if (type.kind !== 'timestamp' || !type.zone || column.length === 0) return column;
  let zone: Zone;
  try {
    zone = zoneOf(type);
  } catch {
    // A file may name a zone that this runtime does not know. Its instants are right all the same.
    return column;
  }
  const dayOf = (stored: bigint): number => {
    const time = toMilliseconds(type, stored);
    return (stored * stepOf(type)) % NS_PER_MS === 0n ? zone.toLocal(time) / MS_PER_DAY : Number.NaN;
  };
  if (!Number.isInteger(dayOf(column.slice(0, 1).chunks[0].values[0] as bigint))) return column;
  const { ranks, distinct } = ranksOf(flatten(column));
  const days = new Float64Array(distinct.values.length);
  const daily = days.every((_, i) => Number.isInteger((days[i] = dayOf(distinct.values[i] as bigint))));
  return daily ? new Column(DATE, [take(fromNumbers(DATE, days), ranks)]) : column;
}
