import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import type { Table } from '../../data/table.js';
import { take } from '../../data/take.js';
import type { Clock } from '../../data/time/known-times.js';
import { type JoinScale, joinScale, positionAfter } from '../../ops/join/as-of-match.js';
import { type IdPartition, idText, type Panel, type Part, type StoredTime } from '../../runtime/panel/panel.js';
import { minTime, type TimeList } from '../../runtime/panel/times.js';
import { hasTimes } from '../absent-keys.js';
import type { Generation } from '../generation.js';
import { pruned } from '../rows/compaction.js';
import { idsIn } from '../rows/ids.js';
import { hasBareDates } from '../timing.js';

/** Columns of another frame, ready to be laid beside a panel's rows. */
export interface Join {
  /** For each id as text, its first row and the row after its last. */
  readonly runs: ReadonlyMap<string, readonly [number, number]>;
  readonly cells: ReadonlyMap<string, { readonly type: DataType; readonly chunk: Chunk }>;
  /** How rows are matched in time. Without it an id has one row, which all of the panel's rows get. */
  readonly matching?: Matching;
  /** The frame has no ids, so every id of the panel gets its only run. */
  readonly isShared?: boolean;
  readonly done: WeakMap<Part, Part>;
}

interface Matching {
  readonly scale: JoinScale;
  /** When each row was known, on that scale. */
  readonly known: ArrayLike<StoredTime>;
  /** If only equal times match, each row's own time on that scale. */
  readonly labels?: ArrayLike<StoredTime>;
}

/** What a frame's times stand for. */
export function clockOf(generation: Generation): Clock {
  return { type: generation.rows.layout.time.type, dates: hasBareDates(generation) };
}

/** The kind of a join, in words. */
export function describeJoin(own: Generation, joined: Generation): string {
  if (!hasTimes(joined)) return 'by id, at every time';
  const { type, dates } = clockOf(joined);
  const kind = joined.shape.options.asOf === false ? 'equal times only' : 'as of';
  if (type.bars) return `${kind}, each bar of ${type.bars.every} from its end`;
  if (!dates) return `${kind}, each row from its time`;
  return `${kind}, each row from ${clockOf(own).dates ? 'its date' : 'the end of its day'}`;
}

/** A join by id alone, from a table that is in order of id and whose first two columns are its keys. */
export function joinById(table: Table): Join {
  const [[, ids], , ...columns] = table.columns;
  const runs = new Map<string, [number, number]>();
  const list = idsIn(flatten(ids));
  for (let first = 0, end = 0; first < list.length; first = end) {
    while (end < list.length && list[end] === list[first]) end++;
    runs.set(String(list[first]), [first, end]);
  }
  const cells = new Map(columns.map(([name, column]) => [name, { type: column.type, chunk: flatten(column) }]));
  return { runs, cells, done: new WeakMap() };
}

/** A join by id and time, from a result of `history` over the joined frame. */
export function joinByTime(history: Table, own: Generation, joined: Generation): Join {
  const scale = joinScale(clockOf(own), clockOf(joined));
  const times = flatten(history.column('time'));
  const labels = joined.shape.options.asOf === false ? scale.otherLabels(times) : undefined;
  const join = joinById(history);
  const known = scale.known(times);
  const { type, dates } = clockOf(joined);
  if (dates && type.kind === 'timestamp') for (const run of join.runs.values()) makeRising(known as TimeList, run);
  return { ...join, matching: { scale, known, labels } };
}

/** A time of day can be known before the bare date that it follows, which it then hides. */
function makeRising(known: TimeList, [first, end]: readonly [number, number]): void {
  for (let row = end - 2; row >= first; row--) known[row] = minTime(known[row], known[row + 1]);
}

/** For each row of a part's segment, the row of the join that it gets, or -1. */
function matchesOf(
  partition: IdPartition,
  { segment, starts, counts }: Part,
  { runs, matching, isShared }: Join,
): Int32Array {
  const { calendar, timeIndexes } = segment;
  const matches = new Int32Array(timeIndexes.length).fill(-1);
  const sees = matching?.scale.sees(calendar) ?? [];
  const labels = matching?.labels ? matching.scale.ownLabels(calendar) : [];
  for (let series = 0; series < counts.length; series++) {
    const run = counts[series] > 0 && runs.get(isShared ? '' : idText(partition, series));
    if (!run) continue;
    const [first, end] = run;
    for (let row = starts[series], after = first; row < starts[series] + counts[series]; row++) {
      const index = timeIndexes[row];
      if (!matching) after = end;
      else if (!matching.labels) after = positionAfter(matching.known, first, end, sees[index], after);
      else {
        after = positionAfter(matching.labels, first, end, labels[index], after);
        if (matching.labels[after - 1] < labels[index] || matching.known[after - 1] > sees[index]) continue;
      }
      if (after > first) matches[row] = after - 1;
    }
  }
  return matches;
}

function joinPart(panel: Panel, partition: IdPartition, given: Part, join: Join): Part {
  // The result is kept for later queries, which may read columns that this panel leaves out.
  const fields = Array.from(given.segment.columns, ([name, { type }]) => ({ name, type }));
  const [part = given] = pruned({ ...panel, fields }, given);
  const matches = matchesOf(partition, part, join);
  const added = Array.from(
    join.cells,
    ([name, { type, chunk }]) => [name, new Column(type, [take(chunk, matches)])] as const,
  );
  return { ...part, segment: { ...part.segment, columns: new Map([...part.segment.columns, ...added]) } };
}

/** A panel with the columns of other frames beside its own. */
export function withJoins(start: Panel, joins: readonly Join[]): Panel {
  let panel = start;
  for (const join of joins) {
    const idPartitions = panel.idPartitions.map((partition) => {
      for (const part of partition.parts)
        if (!join.done.has(part)) join.done.set(part, joinPart(panel, partition, part, join));
      return { ids: partition.ids, parts: partition.parts.map((part) => join.done.get(part) as Part) };
    });
    const fields = [...panel.fields, ...Array.from(join.cells, ([name, { type }]) => ({ name, type }))];
    panel = { ...panel, fields, idPartitions };
  }
  return panel;
}
