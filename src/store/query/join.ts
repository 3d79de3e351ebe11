import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { type DataType, type Field, isTemporal, typeName } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import type { Table } from '../../data/table.js';
import { take } from '../../data/take.js';
import { floorDivide, NS_PER_DAY, stepOf } from '../../data/time/time.js';
import { type IdPartition, idText, type Panel, type Part, type StoredTime } from '../../runtime/panel/panel.js';
import { isWide, timesOf } from '../../runtime/panel/times.js';
import { pruned } from '../rows/compaction.js';
import { idsIn } from '../rows/ids.js';
import type { Matching } from './route.js';

/** Columns of another frame, ready to be laid beside a panel's rows. */
export interface Join {
  /** For each id as text, its first row and the row after its last. */
  readonly runs: ReadonlyMap<string, readonly [number, number]>;
  /** Each row's time in the panel's units, rounded up so that no row is seen early. */
  readonly times: ArrayLike<StoredTime>;
  readonly cells: ReadonlyMap<string, { readonly type: DataType; readonly chunk: Chunk }>;
  readonly asOf: Matching['asOf'];
  readonly done: WeakMap<Part, Part>;
}

function inUnitsOf(
  target: DataType,
  { type }: Column,
  times: ArrayLike<StoredTime>,
  afterDay: boolean,
): ArrayLike<StoredTime> {
  if (!isTemporal(type) || (typeName(type) === typeName(target) && !afterDay)) return times;
  const exact = (time: StoredTime): bigint => BigInt(time) * stepOf(type);
  // Times of day say when rows were known. Only bare dates, which are stored as midnights, leave it open.
  const delay = afterDay && Array.from(times).every((time) => exact(time) % NS_PER_DAY === 0n) ? NS_PER_DAY : 0n;
  const rounded = (time: StoredTime): bigint => -floorDivide(-(exact(time) + delay), stepOf(target));
  return Array.from(times, (time) => (isWide(target) ? rounded(time) : Number(rounded(time))));
}

/** A join from a result of `history`, whose columns after the keys get these names. */
export function joinOf(history: Table, names: readonly string[], time: Field, { asOf, afterDay }: Matching): Join {
  const [ids, times, ...columns] = history.columns.values();
  const runs = new Map<string, [number, number]>();
  const list = idsIn(flatten(ids));
  for (let first = 0, end = 0; first < list.length; first = end) {
    while (end < list.length && list[end] === list[first]) end++;
    runs.set(String(list[first]), [first, end]);
  }
  return {
    runs,
    times: inUnitsOf(time.type, times, timesOf(times.type, flatten(times)), afterDay),
    cells: new Map(names.map((name, i) => [name, { type: columns[i].type, chunk: flatten(columns[i]) }])),
    asOf,
    done: new WeakMap(),
  };
}

function joinPart(panel: Panel, idPartition: IdPartition, given: Part, { runs, times, cells, asOf }: Join): Part {
  // The result is kept for later queries, which may read columns that this panel leaves out.
  const fields = Array.from(given.segment.columns, ([name, { type }]) => ({ name, type }));
  const [part = given] = pruned({ ...panel, fields }, given);
  const { segment, starts, counts } = part;
  const [calendar, { timeIndexes }] = [timesOf(panel.time.type, segment.calendar), segment];
  const matches = new Int32Array(timeIndexes.length).fill(-1);
  for (let series = 0; series < counts.length; series++) {
    const [first, end] = (counts[series] > 0 && runs.get(idText(idPartition, series))) || [0, 0];
    // Backwards, since the rows of a live update are the newest.
    for (let row = starts[series] + counts[series] - 1, other = end - 1; row >= starts[series]; row--) {
      const time = calendar[timeIndexes[row]];
      while (other >= first && times[other] > time) other--;
      if (other >= first && (asOf || times[other] >= time)) matches[row] = other;
    }
  }
  const added = Array.from(
    cells,
    ([name, { type, chunk }]) => [name, new Column(type, [take(chunk, matches)])] as const,
  );
  return { ...part, segment: { ...segment, columns: new Map([...segment.columns, ...added]) } };
}

/** A panel with the columns of other frames beside its own. */
export function withJoins(start: Panel, joins: readonly Join[]): Panel {
  let panel = start;
  for (const join of joins) {
    const idPartitions = panel.idPartitions.map((idPartition) => {
      for (const part of idPartition.parts)
        if (!join.done.has(part)) join.done.set(part, joinPart(panel, idPartition, part, join));
      return { ids: idPartition.ids, parts: idPartition.parts.map((part) => join.done.get(part) as Part) };
    });
    const fields = [...panel.fields, ...Array.from(join.cells, ([name, { type }]) => ({ name, type }))];
    panel = { ...panel, fields, idPartitions };
  }
  return panel;
}
