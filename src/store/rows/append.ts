import { integers } from '../../data/buffers.js';
import { type StoredTime, startsOf } from '../../runtime/panel/panel.js';
import { copyOfTimes, minTime } from '../../runtime/panel/times.js';
import type { DeltaPlan } from './delta-plan.js';
import type { Edits } from './edits.js';
import { calendarOf } from './gather.js';
import type { Rows } from './rows.js';

/** Each series' run in a delta that has a row for each edit, that row, and the edited series in order. */
function placesOf({ ids }: Rows, series: Int32Array, counts: Int32Array) {
  if (series.length === counts.length) return { starts: ids.all, targets: series, edited: ids.all };
  const [starts, targets, edited] = [startsOf(counts), integers(series.length), integers(series.length)];
  for (let edit = 0; edit < series.length; edit++) edited[(targets[edit] = starts[series[edit]])] = series[edit];
  return { starts, targets, edited };
}

/** Plans the usual change, in which each edit gives another series a new last row. It cuts nothing and needs no sort. */
export function appended(rows: Rows, { times, deletes }: Edits, series: Int32Array): DeltaPlan | undefined {
  if (!(times[0] > rows.lastTimes[series[0]]) || deletes.includes(1)) return undefined;
  const lengths = integers(rows.lengths.length, rows.lengths);
  const lastTimes = copyOfTimes(rows.lastTimes);
  const counts = integers(lengths.length);
  const first = times[0];
  let isOneTime = true;
  for (let edit = 0; edit < series.length; edit++) {
    const own = series[edit];
    const time = times[edit];
    if (time <= lastTimes[own] || counts[own] > 0) return undefined;
    if (time !== first) isOneTime = false;
    lastTimes[own] = time;
    lengths[own]++;
    counts[own] = 1;
  }
  const { starts, targets, edited } = placesOf(rows, series, counts);
  const ordered: StoredTime[] = isOneTime ? [first] : Array.from(edited, (own) => lastTimes[own]);
  const { calendar, timeIndexes } = calendarOf(rows.layout.time.type, ordered);
  return {
    times: { calendar, timeIndexes: isOneTime ? integers(series.length) : timeIndexes },
    moves: [],
    targets,
    starts,
    counts,
    resized: true,
    remainder: () => ({ ...rows, lengths, lastTimes }),
    reach: { ids: rows.ids, kept: rows.lengths, series: edited, since: ordered.reduce(minTime), appends: true },
  };
}
