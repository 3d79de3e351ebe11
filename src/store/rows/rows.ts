import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { type Field, FLOAT } from '../../data/data-type.js';
import { toNumbers } from '../../data/numbers.js';
import { QuantframeError } from '../../errors/error.js';
import { newestTimes } from '../../runtime/panel/newest.js';
import {
  type IdPartition,
  lengthsOf,
  type Panel,
  type Part,
  type Segment,
  type StoredTime,
} from '../../runtime/panel/panel.js';
import { type TimeList, timeList } from '../../runtime/panel/times.js';
import { Ids, idsIn } from './ids.js';

/** The keys and other columns of a frame. */
export type Layout = Omit<Panel, 'idPartitions'>;

/**
 * A frame's rows in memory, laid out so that a change copies none of the history: each series is its rows in the
 * id partitions, and then those in the deltas. It never changes, and has no series without rows.
 */
export interface Rows {
  readonly layout: Layout;
  readonly ids: Ids;
  readonly idPartitions: readonly IdPartition[];
  /** Recent changes. Each spans all series, so that its cost does not depend on the number of id partitions. */
  readonly deltas: readonly Part[];
  /** For each series, its number of rows and its last time. */
  readonly lengths: Int32Array;
  readonly lastTimes: TimeList;
  /** For each text column, the dictionary that all its segments share. */
  readonly dictionaries: ReadonlyMap<string, readonly string[]>;
  /** The latest time of a row that `keep` has dropped. */
  readonly lastDropped?: StoredTime;
}

/** Begins the name of a column that holds an aggregate's state, which formulas do not see. */
export const HIDDEN = '\0';

/** Whether a stored column is such state. */
export function isHidden({ name }: Field): boolean {
  return name.startsWith(HIDDEN);
}

/** The one chunk of a segment's column, unless its file could not be read. */
export function chunkIfReadable(column: Column | undefined): Chunk | undefined {
  try {
    return column?.chunks[0];
  } catch (error) {
    if (!(error instanceof QuantframeError)) throw error;
  }
}

/** Parts with some columns of each segment replaced. */
export function mapColumns(parts: readonly Part[], map: (column: Column, name: string) => Column): Part[] {
  const mapped = ({ columns }: Segment): Segment['columns'] =>
    new Map(Array.from(columns, ([name, column]) => [name, map(column, name)]));
  return parts.map((part) => ({ ...part, segment: { ...part.segment, columns: mapped(part.segment) } }));
}

/** Formulas read small integers as floats anyway, and a column of whole prices must still accept 151.2. */
function widened(column: Column): Column {
  if (column.type.kind !== 'integer') return column;
  return new Column(FLOAT, () => [{ values: toNumbers(column.chunks[0]) }], column.length);
}

/** The rows of a panel whose segments share one dictionary for each column, as those of `buildPanel` do. */
export function rowsFrom(panel: Panel): Rows {
  const { id, time, fields, idPartitions } = panel;
  const texts = fields.filter(({ type }) => type.kind === 'string');
  const first = idPartitions[0]?.parts[0]?.segment;
  const last = newestTimes(panel) as StoredTime[];
  return {
    layout: { id, time, fields: fields.map((f) => (f.type.kind === 'integer' ? { ...f, type: FLOAT } : f)) },
    ids: new Ids(
      id.type,
      idPartitions.flatMap((idPartition) => idsIn(idPartition.ids)),
    ),
    idPartitions: idPartitions.map(({ ids, parts }) => ({ ids, parts: mapColumns(parts, widened) })),
    deltas: [],
    lengths: new Int32Array(idPartitions.flatMap((idPartition) => [...lengthsOf(idPartition)])),
    lastTimes: Object.assign(timeList(time.type, last.length), last),
    dictionaries: new Map(texts.map(({ name }) => [name, chunkIfReadable(first?.columns.get(name))?.dictionary ?? []])),
  };
}

/** The runs of some consecutive series of a part. */
export function slicePart({ segment, starts, counts }: Part, first: number, end: number): Part {
  return { segment, starts: starts.subarray(first, end), counts: counts.subarray(first, end) };
}

/** Maps id partitions, given where each one's series begin and end among all. */
export function mapIdPartitions<T>(
  idPartitions: readonly IdPartition[],
  map: (idPartition: IdPartition, first: number, end: number) => T,
): T[] {
  let end = 0;
  return idPartitions.map((idPartition) => map(idPartition, end, (end += idPartition.ids.values.length)));
}

const panels = new WeakMap<Rows, Panel>();

/** Lets go of what the executor has worked out for rows that are now past, which can take a megabyte for each generation. */
export function forgetPanel(rows: Rows): void {
  panels.delete(rows);
}

/** The rows as the executor takes them. It is the same object each time, since the executor's caches go by it. */
export function panelOf(rows: Rows): Panel {
  const panel = panels.get(rows) ?? {
    ...rows.layout,
    idPartitions: mapIdPartitions(rows.idPartitions, ({ ids, parts }, first, end) => ({
      ids,
      parts: [...parts, ...rows.deltas.map((delta) => slicePart(delta, first, end))],
    })),
  };
  panels.set(rows, panel);
  return panel;
}
