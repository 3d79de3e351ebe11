// Bounds on which rows of a frame can see which rows of a frame that is joined to it.

import { type DataType, isTemporal } from '../data/data-type.js';
import { parseDuration } from '../data/time/duration.js';
import { endOn } from '../data/time/known-times.js';
import { floorDivide, stepOf } from '../data/time/time.js';
import type { FramePlan } from '../plan/joins.js';
import { needsWholeSeries, nodesBeneath, rootsOf } from '../plan/node.js';
import { lengthIn } from '../runtime/max-age.js';
import { extentAt, seriesWithRows } from '../runtime/panel/extents.js';
import type { Panel, StoredTime } from '../runtime/panel/panel.js';
import { isWide, maxTime, minTime } from '../runtime/panel/times.js';
import { hasTimes } from '../store/absent-keys.js';
import type { Generation } from '../store/generation.js';
import { clockOf } from '../store/query/join.js';
import type { Route } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { hasBareDates } from '../store/timing.js';

function looksAhead({ plan, joins }: FramePlan): boolean {
  return nodesBeneath(rootsOf(plan)).some(needsWholeSeries) || joins.some(looksAhead);
}

const timeType = ({ rows }: Generation): DataType => rows.layout.time.type;
const nanosecondsOf = (frame: Generation, time: StoredTime): bigint => BigInt(time) * stepOf(timeType(frame));

function storedIn(frame: Generation, nanoseconds: bigint): StoredTime {
  const stored = floorDivide(nanoseconds, stepOf(timeType(frame)));
  return isWide(timeType(frame)) ? stored : Number(stored);
}

/** More nanoseconds than lie between a row's time and when it is known, whatever the clocks do. */
function marginOf(frame: Generation): bigint {
  const type = timeType(frame);
  const every = type.bars?.every ?? (hasBareDates(frame) ? '1d' : '0s');
  return nanosecondsOf(frame, Math.ceil(2 * lengthIn(type, parseDuration(every))));
}

/** A time of the main frame before which no row sees a joined frame's rows of `since` or later. */
function firstToSee(main: Generation, joined: Generation, since: StoredTime): StoredTime {
  // A change outside a subset has no dirty rows.
  if (joined.remote || !hasTimes(joined)) return -Infinity;
  if (!isTemporal(timeType(main)) || since === Infinity) return since;
  const known = timeType(joined).bars ? endOn(clockOf(joined))(since) : nanosecondsOf(joined, since);
  return storedIn(main, known - marginOf(main));
}

/** Two times of a joined frame. All of a panel's rows see those before the first, and none sees any after the last. */
export function timesSeenBy(main: Generation, panel: Panel, joined: Generation): [StoredTime, StoredTime] {
  let [first, last]: StoredTime[] = [Infinity, -Infinity];
  for (const place of seriesWithRows(panel)) {
    const extent = extentAt(panel, place);
    first = minTime(first, extent.first);
    last = maxTime(last, extent.last);
  }
  if (!isTemporal(timeType(main)) || first > last) return [first, last];
  return [
    storedIn(joined, nanosecondsOf(main, first) - marginOf(joined)),
    storedIn(joined, nanosecondsOf(main, last) + marginOf(main)),
  ];
}

/** The earliest time of the main frame at which a joined column may differ after some changes. */
export function firstAffected(
  { main, joined }: Route,
  { joins }: FramePlan,
  changesOf: (frame: Generation) => readonly DirtyRows[],
): StoredTime {
  if (joins.some(looksAhead)) return -Infinity;
  let first: StoredTime = Infinity;
  for (const frame of joined.values()) {
    for (const { since } of changesOf(frame)) first = minTime(first, firstToSee(main.deep, frame, since));
  }
  // A join of newest rows gives its values to each id's last row, however old that is.
  if (joins.some(({ rows }) => rows === 'newest')) first = Array.from(main.deep.rows.lastTimes).reduce(minTime, first);
  return first;
}
