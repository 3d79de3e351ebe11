import type { Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import { Table } from '../data/table.js';
import { take, takeFloats } from '../data/take.js';
import { unite } from '../plan/id-sets.js';
import type { NewestGroup } from '../plan/newest.js';
import type { IdSet, Plan } from '../plan/node.js';
import type { Codec } from './codec.js';
import { withExactIntegers } from './exact.js';
import { later, type NewestRows, newestRows } from './panel/newest.js';
import type { Panel, StoredTime } from './panel/panel.js';
import { membership } from './panel/select.js';
import { chunkOfTimes } from './panel/times.js';
import { runColumns } from './program/columns.js';

/** What is known of one group of outputs, for each series in turn. */
export interface NewestValues {
  readonly group: NewestGroup;
  /** The time of the series' newest row, if it has one. */
  readonly times: NewestRows['times'];
  /** For each node of the frontier, its value in that row. */
  readonly values: readonly Float64Array[];
  /** A series whose newest row is before this is missing. */
  readonly oldest: StoredTime;
}

/** The series that a result is about. */
export interface Series extends Pick<Panel, 'id' | 'time'> {
  readonly ids: Chunk;
  /** The time of each one's very last row. One that has none is left out of the result. */
  lastTimes(): ArrayLike<StoredTime | undefined>;
}

/** The series of a panel. */
export function seriesOf({ id, time, idPartitions }: Panel): Series {
  const chunks = idPartitions.map((idPartition) => idPartition.ids);
  const lastTimes = (): NewestRows['times'] =>
    idPartitions.flatMap((idPartition) => newestRows(idPartition, [], time.type).times);
  return { id, time, ids: flatten(new Column(id.type, chunks)), lastTimes };
}

/** The positions of the members' times that are present and not before `oldest`, unless that is all of them. */
function positionsOf(times: NewestRows['times'], oldest: StoredTime, members?: Float64Array): Int32Array | undefined {
  let positions: number[] | undefined;
  for (let series = 0; series < times.length; series++) {
    const time = times[series];
    if (time !== undefined && time >= oldest && members?.[series] !== 0) positions?.push(series);
    else positions ??= times.slice(0, series).map((_, earlier) => earlier);
  }
  return positions && new Int32Array(positions);
}

/** Runs the top of a plan over one cross-section of the series that are fresh. Gives a column for each of its writes. */
function crossSection({ group, times, values, oldest }: NewestValues, codec: Codec): Float64Array[] {
  const fresh = positionsOf(times, oldest);
  const { length } = fresh ?? times;
  const reads = fresh ? values.map((all) => takeFloats(all, fresh)) : values;
  const writes = group.writes.map(() => new Float64Array(length));
  runColumns(codec.runnable(group.program), { reads, writes }, [length]);
  if (!fresh) return writes;
  const places = new Int32Array(times.length).fill(-1);
  for (let i = 0; i < length; i++) places[fresh[i]] = i;
  return writes.map((results) => takeFloats(results, places));
}

/** A time column that is made only if it is read. It holds nothing but the times. */
function timeColumn({ type }: Panel['time'], times: NewestRows['times']): Column {
  return new Column(type, () => [chunkOfTimes(type, times as StoredTime[])], times.length);
}

/** The result of `latest`, from the newest values of each group. */
export function latestTable(series: Series, plan: Plan, groups: readonly NewestValues[], codec: Codec): Table {
  const membersOf = (ids: IdSet): Float64Array | undefined => ids && membership({ ids: series.ids, parts: [] }, ids);
  const times = groups[0].times.slice();
  for (const { times: own } of groups.slice(1)) for (let s = 0; s < own.length; s++) times[s] = later(times[s], own[s]);
  if (times.includes(undefined)) {
    const lastTimes = series.lastTimes();
    for (let s = 0; s < times.length; s++) times[s] ??= lastTimes[s];
  }
  const rows = positionsOf(times, -Infinity, membersOf(unite(plan.outputs.map(({ ids }) => ids))));

  const columns: [string, Column][] = [
    ['id', new Column(series.id.type, [rows ? take(series.ids, rows) : series.ids])],
    ['time', timeColumn(series.time, rows ? Array.from(rows, (s) => times[s]) : times)],
  ];
  for (const known of groups) {
    const results = crossSection(known, codec);
    for (const index of known.group.outputs) {
      const { name, node, ids } = plan.outputs[index];
      const [all, members] = [results[known.group.writes.indexOf(node)], membersOf(ids)];
      const own = members ? all.map((value, s) => (members[s] ? value : Number.NaN)) : all;
      columns[2 + index] = [name, new Column(node.type, codec.decode(node.type, [rows ? takeFloats(own, rows) : own]))];
    }
  }
  return withExactIntegers(new Table(columns), plan);
}
