import { integers } from '../data/buffers.js';
import { floatColumn } from '../data/cells/columns.js';
import type { Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import { Table } from '../data/table.js';
import { take, takeFloats } from '../data/take.js';
import { unite } from '../plan/id-sets.js';
import { type NewestSplit, splitAtNewest } from '../plan/newest.js';
import type { IdSet, Plan } from '../plan/node.js';
import { Codec } from './codec.js';
import { withExactIntegers } from './exact.js';
import { execute } from './execute.js';
import { relevantRows } from './history.js';
import { type MaxAge, oldestCurrent } from './max-age.js';
import { spacingOf } from './panel/extents.js';
import { type NewestTimes, newestRows, newestTimes } from './panel/newest.js';
import type { Panel, StoredTime } from './panel/panel.js';
import { membership, storedBound, type TimeInput, upTo, withIds } from './panel/select.js';
import { chunkOfTimes } from './panel/times.js';
import { runColumns } from './program/columns.js';
import type { Runner, RunOptions } from './runner.js';

/** Which rows `latest` takes. */
export interface NewestOptions extends RunOptions {
  /** Rows after this time do not count. */
  readonly at?: TimeInput;
  /**
   * An id whose newest row is older than the frame's newest by more than this is missing. It is a length of time such
   * as `'5m'` or a number of days, and by default 14 days or two of the frame's periods, whichever is longer. For a
   * numeric time column it is in that column's units, and by default there is no limit.
   */
  readonly maxAge?: MaxAge;
}

/** The newest row of each of some series. */
export interface NewestRows extends Pick<Panel, 'id' | 'time'> {
  readonly ids: Chunk;
  /** A series that has no row is left out of the result. */
  readonly times: NewestTimes;
  /** For each node of the frontier, its value in each of those rows. */
  readonly values: readonly Float64Array[];
  /** A series whose newest row is before this is missing. */
  readonly oldest: StoredTime;
}

/** The positions of the members' times that are present and not before `oldest`, unless that is all of them. */
function positionsOf(times: NewestTimes, oldest: StoredTime, members?: Float64Array): Int32Array | undefined {
  if (oldest === -Infinity && !members && times instanceof Float64Array) return undefined;
  const positions = integers(times.length);
  let count = 0;
  for (let series = 0; series < times.length; series++) {
    const time = times[series];
    if (time !== undefined && time >= oldest && members?.[series] !== 0) positions[count++] = series;
  }
  return count < times.length ? positions.subarray(0, count) : undefined;
}

/** Values for some of `length` places, each in its place, with NaN in the others. */
function spread(values: Float64Array, places: Int32Array, length: number): Float64Array {
  const all = new Float64Array(length).fill(Number.NaN);
  for (let i = 0; i < places.length; i++) all[places[i]] = values[i];
  return all;
}

/** Runs the top of a plan over one cross-section of the current series. Gives a column for each of its writes. */
function crossSection({ times, values, oldest }: NewestRows, split: NewestSplit, codec: Codec): Float64Array[] {
  const current = positionsOf(times, oldest);
  const { length } = current ?? times;
  const reads = current ? values.map((all) => takeFloats(all, current)) : values;
  const writes = split.writes.map(() => new Float64Array(length));
  runColumns(codec.runnable(split.program), { reads, writes }, [length]);
  return current ? writes.map((results) => spread(results, current, times.length)) : writes;
}

/** A time column that is made only if it is read. It holds nothing but the times. */
function timeColumn({ type }: Panel['time'], times: NewestTimes): Column {
  return new Column(type, () => [chunkOfTimes(type, Array.from(times) as StoredTime[])], times.length);
}

/** The result of `latest`, from the frontier's values. Batch queries, subscriptions and Spark all end here. */
export function latestTable(newest: NewestRows, plan: Plan, split: NewestSplit, codec: Codec): Table {
  const membersOf = (ids: IdSet): Float64Array | undefined => ids && membership({ ids: newest.ids, parts: [] }, ids);
  const rows = positionsOf(newest.times, -Infinity, membersOf(unite(plan.outputs.map(({ ids }) => ids))));
  const results = crossSection(newest, split, codec);
  const columns = plan.outputs.map(({ name, node, ids }) => {
    const all = results[split.writes.indexOf(node)];
    const members = membersOf(ids);
    const own = members ? all.map((value, series) => (members[series] ? value : Number.NaN)) : all;
    return [name, new Column(node.type, codec.decode(node.type, [rows ? takeFloats(own, rows) : own]))] as const;
  });
  const ids = new Column(newest.id.type, [rows ? take(newest.ids, rows) : newest.ids]);
  const times = timeColumn(newest.time, rows ? Array.from(rows, (series) => newest.times[series]) : newest.times);
  return withExactIntegers(new Table([['id', ids], ['time', times], ...columns]), plan);
}

/** A plan's results for each id's newest row. Give `spacing` if the panel is only a part of its frame. */
export async function latest(
  whole: Panel,
  plan: Plan,
  runner: Runner,
  { at, maxAge, ...run }: NewestOptions,
  spacing?: () => number,
): Promise<Table> {
  const last = at === undefined ? undefined : storedBound(whole.time, 'at', at, 'last');
  const past = last === undefined ? whole : upTo(whole, last);
  const allTimes = newestTimes(past);
  const oldest = oldestCurrent(whole.time.type, allTimes, { maxAge, spacing: spacing ?? (() => spacingOf(past)) });

  const panel = relevantRows(whole, plan, last);
  const listed = withIds(past, plan.universe);
  const rows = listed.idPartitions.map(newestRows);
  const split = splitAtNewest(plan);
  const codec = new Codec();
  const requests = split.frontier.map((node) => ({ node, rows }));
  const outcome = await execute(panel, requests, { ...run, runner, codec, isStored: true });

  const times = listed === past ? allTimes : newestTimes(listed);
  const present = positionsOf(times, -Infinity);
  const values = outcome.values.map((pieces) => {
    const found = flatten(floatColumn(pieces)).values as Float64Array;
    return present ? spread(found, present, times.length) : found;
  });
  const idChunks = listed.idPartitions.map(({ ids }) => ids);
  const ids = flatten(new Column(whole.id.type, idChunks));
  return latestTable({ id: whole.id, time: whole.time, ids, times, values, oldest }, plan, split, codec);
}
