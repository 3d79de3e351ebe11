import { lookbackOf } from '../../plan/lookback.js';
import { nodesBeneath } from '../../plan/node.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { maxTime, minTime } from '../../runtime/panel/times.js';
import { editsIn } from '../external/backlog.js';
import type { Remote } from '../external/remote.js';
import type { Generation } from '../generation.js';
import { applyEdits } from '../rows/apply.js';
import { concatEdits, type Edits, filterEdits } from '../rows/edits.js';
import type { Id } from '../rows/ids.js';
import type { Rows } from '../rows/rows.js';
import { depthOf, spacingOf } from '../statistics.js';
import { horizonOf, possiblyNewer, uncovered } from './coverage.js';
import type { NeededRows } from './query-call.js';
import { longestLookback } from './warm-up.js';

/** A time from which rows will probably be enough for the warm-up, with room to spare for gaps. */
function likelyStart(generation: Generation, { plan, first, last, whole }: NeededRows): StoredTime {
  const newest = depthOf(generation)?.last ?? Infinity;
  const start = first ?? minTime(last, newest);
  const warmUp = Math.max(...plan.outputs.map(({ node }) => lookbackOf(node).warmUp));
  const rows = longestLookback(plan) === 0 && first !== undefined ? 0 : 1.25 * (longestLookback(plan) + warmUp) + 8;
  const margin = rows && Math.ceil(rows * spacingOf(generation));
  if (whole || !Number.isFinite(margin + Number(start))) return -Infinity;
  const from = typeof start === 'bigint' ? start - BigInt(margin) : start - margin;
  return from > (depthOf(generation)?.first ?? Infinity) ? from : -Infinity;
}

/** The rows with some ids' absent rows added: those of the store, and then what the stream has done to them. */
async function withFetched(
  rows: Rows,
  remote: Remote,
  ids: readonly Id[],
  { from, to: horizon }: { from: StoredTime; to: StoredTime },
  signal: AbortSignal,
): Promise<Rows> {
  const held = ids.map(remote.heldFrom).reduce(maxTime);
  const to = minTime(held, horizon);
  const wanted = new Map(ids.map((id) => [id, remote.heldFrom(id)]));
  const within = (edits: Edits): Edits =>
    filterEdits(edits, (edit) => {
      const time = edits.times[edit];
      return time >= from && time <= to && time < (wanted.get(edits.ids[edit]) ?? -Infinity);
    });
  const stored = within(await remote.cache.fetch(rows.layout, ids, { from, to }, signal));
  const loaded = applyEdits(rows, stored, { distinct: true, temporary: true })?.rows ?? rows;
  return applyEdits(loaded, concatEdits(editsIn(remote.backlog).map(within)), { temporary: true })?.rows ?? loaded;
}

function withColumns(rows: Rows, names: readonly string[]): Rows {
  return { ...rows, layout: { ...rows.layout, fields: rows.layout.fields.filter(({ name }) => names.includes(name)) } };
}

/** A generation's rows in some columns, with all that some ids have from a time on. */
export async function rowsSince(
  { rows, remote }: Generation,
  ids: readonly Id[],
  columns: readonly string[],
  from: StoredTime,
  signal: AbortSignal,
): Promise<Rows> {
  const absent = ids.filter((id) => (remote?.absent.get(id)?.last ?? -Infinity) >= from);
  if (!remote || absent.length === 0) return rows;
  return withFetched(withColumns(rows, columns), remote, absent, { from, to: Infinity }, signal);
}

/** Rows that give a query the answer that all of a generation's would. They are its own if nothing had to be fetched. */
export async function assemble(generation: Generation, needed: NeededRows): Promise<Rows> {
  const { remote, rows: own } = generation;
  if (!remote) return own;
  const read = nodesBeneath(needed.plan.outputs.map(({ node }) => node)).flatMap((s) =>
    s.kind === 'column' ? s.name : [],
  );
  const narrow = withColumns(own, read);
  const fetch = (rows: Rows, ids: readonly Id[], from: StoredTime): Promise<Rows> =>
    withFetched(rows, remote, ids, { from, to: horizonOf(needed) }, needed.signal);
  const absent = new Map(remote.absent);
  let rows = narrow;
  for (const from of new Set([likelyStart(generation, needed), -Infinity])) {
    const missing = await uncovered(rows, absent, needed);
    if (missing.length === 0) break;
    const ids = missing.filter((id) => (absent.get(id)?.heldFrom ?? Infinity) > from);
    if (ids.length > 0) rows = await fetch(rows, ids, from);
    for (const id of ids) {
      const rest = absent.get(id);
      if (rest && rest.first < from) absent.set(id, { ...rest, heldFrom: from });
      else absent.delete(id);
    }
  }
  const newer = possiblyNewer(rows, absent, needed);
  if (newer) rows = await fetch(rows, ...newer);
  return rows === narrow ? own : rows;
}
