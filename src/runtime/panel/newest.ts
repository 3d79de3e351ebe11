import type { DataType } from '../../data/data-type.js';
import { type IdPartition, lengthsOf, type Panel, type StoredTime } from './panel.js';
import { timesOf } from './times.js';

/** For each series, the time of its newest row, if it has any. */
export type NewestTimes = ArrayLike<StoredTime | undefined>;

/** Selects each series' newest row. */
export function newestRows(partition: IdPartition): { skips: Int32Array; counts: Int32Array } {
  const lengths = lengthsOf(partition);
  return { skips: lengths.map((length) => Math.max(length - 1, 0)), counts: lengths.map(Math.sign) };
}

function newestTimesIn({ ids, parts }: IdPartition, type: DataType): (StoredTime | undefined)[] {
  const times = new Array<StoredTime | undefined>(ids.values.length).fill(undefined);
  for (const { segment, starts, counts } of parts) {
    const calendar = timesOf(type, segment.calendar);
    for (let series = 0; series < times.length; series++) {
      if (counts[series] > 0) times[series] = calendar[segment.timeIndexes[starts[series] + counts[series] - 1]];
    }
  }
  return times;
}

/** The time of each series' newest row, in the form that `timesOf` gives. */
export function newestTimes({ idPartitions, time }: Panel): (StoredTime | undefined)[] {
  return ([] as (StoredTime | undefined)[]).concat(...idPartitions.map((own) => newestTimesIn(own, time.type)));
}

/** The latest of some times, any of which may be absent. */
export function latestOf(times: NewestTimes): StoredTime | undefined {
  let latest: StoredTime | undefined;
  for (let i = 0; i < times.length; i++) {
    const time = times[i];
    if (latest === undefined || (time !== undefined && time > latest)) latest = time;
  }
  return latest;
}
