import type { Chunk } from '../column/chunk.js';
import { Column } from '../column/column.js';
import { flatten } from '../column/flatten.js';
import { Table } from '../column/table.js';
import { take } from '../column/take.js';
import { unite } from '../plan/id-sets.js';
import type { NewestGroup } from '../plan/newest.js';
import type { IdSet, Plan } from '../plan/step.js';
import { localRuntime } from '../wasm/load.js';
import type { Codec } from './codec.js';
import { withExactIntegers } from './exact.js';
import { later, newestRows } from './panel/newest.js';
import type { Panel, StoredTime } from './panel/panel.js';
import { membership } from './panel/select.js';
import { chunkOfTimes } from './panel/times.js';
import { runTile } from './tasks/tile.js';

/** What is known of one group of outputs, for each series of a panel in turn. */
export interface NewestValues {
  /** The time of the series' newest row, if it has one. */
  readonly times: readonly (StoredTime | undefined)[];
  /** For each step of the frontier, its value in that row. */
  readonly values: readonly Float64Array[];
  /** A series whose newest row is before this is missing. */
  readonly oldest: StoredTime;
}

/** The positions of the times that are present and not before `oldest`, among the members. */
function positionsOf(times: NewestValues['times'], oldest: StoredTime, members?: readonly number[]): Int32Array {
  const positions = new Int32Array(times.length);
  let count = 0;
  for (let series = 0; series < times.length; series++) {
    const time = times[series];
    if (time !== undefined && time >= oldest && members?.[series] !== 0) positions[count++] = series;
  }
  return positions.subarray(0, count);
}

/** Runs the top of a plan over one cross-section of the series that are fresh. Gives a column for each of its writes. */
function crossSection(
  { program, writes, times, values, oldest }: NewestGroup & NewestValues,
  codec: Codec,
): Float64Array[] {
  const fresh = positionsOf(times, oldest);
  const results = writes.map(() => new Float64Array(times.length).fill(Number.NaN));
  const runnable = { ...program, constants: program.constants.map((value) => codec.constant(value)) };
  const runtime = localRuntime();
  runTile(runtime, runnable, Int32Array.of(0, fresh.length), 0, (kind, index, address) => {
    const [memory, base, column] = [runtime.f64, address >>> 3, (kind === 'load' ? values : results)[index]];
    if (fresh.length === times.length) {
      if (kind === 'load') memory.set(column, base);
      else column.set(memory.subarray(base, base + fresh.length));
    } else if (kind === 'load') for (let i = 0; i < fresh.length; i++) memory[base + i] = column[fresh[i]];
    else for (let i = 0; i < fresh.length; i++) column[fresh[i]] = memory[base + i];
  });
  return results;
}

/** The result of `latest`, from the newest values of each group. A series with no row at all in `panel` is left out. */
export function latestTable(
  panel: Panel,
  plan: Plan,
  groups: readonly (NewestGroup & NewestValues)[],
  codec: Codec,
  allIds: Chunk = flatten(
    new Column(
      panel.id.type,
      panel.blocks.map((block) => block.ids),
    ),
  ),
): Table {
  const membersOf = (ids: IdSet): number[] | undefined =>
    ids && panel.blocks.flatMap((block) => [...membership(block, ids)]);
  let times = groups.map((group) => group.times).reduce((a, b) => a.map((time, series) => later(time, b[series])));
  if (times.includes(undefined)) {
    const type = times.some((time) => typeof time === 'bigint') ? undefined : panel.time.type;
    const lastRows = panel.blocks.flatMap((block) => newestRows(block, [], type).times);
    times = times.map((time, series) => time ?? lastRows[series]);
  }
  const rows = positionsOf(times, -Infinity, membersOf(unite(plan.outputs.map(({ ids }) => ids))));
  const all = rows.length === times.length;

  const columns: [string, Column][] = [];
  for (const group of groups) {
    const results = crossSection(group, codec);
    for (const index of group.outputs) {
      const { name, step, ids } = plan.outputs[index];
      const members = membersOf(ids);
      const result = { values: results[group.writes.indexOf(step)] };
      const { values } =
        all && !members
          ? result
          : take(
              result,
              rows.map((s) => (members?.[s] === 0 ? -1 : s)),
            );
      columns[index] = [name, new Column(step.type, codec.decode(step.type, [values as Float64Array]))];
    }
  }
  const shownTimes = (all ? times : Array.from(rows, (series) => times[series])) as StoredTime[];
  const table = new Table([
    ['id', new Column(panel.id.type, [all ? allIds : take(allIds, rows)])],
    ['time', new Column(panel.time.type, [chunkOfTimes(panel.time.type, shownTimes)])],
    ...columns,
  ]);
  return withExactIntegers(table, plan);
}
