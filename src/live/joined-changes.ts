// Which rows of a result a change to a joined frame can reach.

import { isTemporal } from '../data/data-type.js';
import { parseDuration } from '../data/time/duration.js';
import { endOn } from '../data/time/known-times.js';
import { floorDivide, stepOf } from '../data/time/time.js';
import type { FramePlan } from '../plan/joins.js';
import { needsWholeSeries, nodesBeneath, rootsOf } from '../plan/node.js';
import { lengthIn } from '../runtime/max-age.js';
import type { StoredTime } from '../runtime/panel/panel.js';
import { earlierBy, isWide, minTime } from '../runtime/panel/times.js';
import { hasTimes } from '../store/absent-keys.js';
import type { Generation } from '../store/generation.js';
import { clockOf } from '../store/query/join.js';
import type { Route } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { hasBareDates } from '../store/timing.js';

function looksAhead({ plan, joins }: FramePlan): boolean {
  return nodesBeneath(rootsOf(plan)).some(needsWholeSeries) || joins.some(looksAhead);
}

/** A time of the main frame before which no row sees a joined frame's rows of `since` or later. */
function firstToSee(main: Generation, joined: Generation, since: StoredTime): StoredTime {
  // A change outside a subset has no dirty rows.
  if (joined.remote || !hasTimes(joined)) return -Infinity;
  const { type } = main.rows.layout.time;
  if (!isTemporal(type) || since === Infinity) return since;
  const clock = clockOf(joined);
  const known = clock.type.bars ? endOn(clock)(since) : BigInt(since) * stepOf(clock.type);
  const own = floorDivide(known, stepOf(type));
  const every = type.bars?.every ?? (hasBareDates(main) ? '1d' : '0s');
  return earlierBy(isWide(type) ? own : Number(own), 2 * lengthIn(type, parseDuration(every)));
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
