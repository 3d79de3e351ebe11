import type { Chunk } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import type { Field } from '../../data/data-type.js';

/** A time as its column stores it. Numbers and bigints compare with each other. */
export type StoredTime = number | bigint;

/** Stored rows. A segment never changes, so panels share segments freely and workers keep copies of them. */
export interface Segment {
  /** Ascending, distinct times, as the time column stores them. Many segments may share one calendar. */
  readonly calendar: Chunk;
  /** Each row's position in the calendar. */
  readonly timeIndexes: Int32Array;
  /** Each column but the id and the time, as one chunk. */
  readonly columns: ReadonlyMap<string, Column>;
}

/** For each series of an id partition, a run of rows in one segment, in time order. A run may be empty. */
export interface Part {
  readonly segment: Segment;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
}

/** Series with neighbouring ids: the unit of work by id. A series is its runs in all the parts, in turn. */
export interface IdPartition {
  /** Each series' id, ascending. */
  readonly ids: Chunk;
  readonly parts: readonly Part[];
}

/** Many time series, in order of id and then time, with no two rows alike in both. */
export interface Panel {
  readonly id: Field;
  readonly time: Field;
  /** The other columns. */
  readonly fields: readonly Field[];
  readonly idPartitions: readonly IdPartition[];
}

/** The sum of some counts. */
export function total(counts: Iterable<number>): number {
  let sum = 0;
  if (counts instanceof Int32Array) for (let i = 0; i < counts.length; i++) sum += counts[i];
  else for (const count of counts) sum += count;
  return sum;
}

/** Where each run begins if runs of these lengths are laid end to end. */
export function startsOf(counts: Int32Array): Int32Array {
  const starts = new Int32Array(counts.length);
  for (let i = 1; i < counts.length; i++) starts[i] = starts[i - 1] + counts[i - 1];
  return starts;
}

/** The rows of each series of an id partition. */
export function lengthsOf({ ids, parts }: IdPartition): Int32Array {
  if (parts.length === 1) return parts[0].counts;
  const lengths = new Int32Array(ids.values.length);
  for (const { counts } of parts)
    for (let series = 0; series < lengths.length; series++) lengths[series] += counts[series];
  return lengths;
}

/** The rows of a whole panel. */
export function rowsOf(panel: Panel): number {
  return total(panel.idPartitions.map((idPartition) => total(lengthsOf(idPartition))));
}

/** A series' id as lists of ids spell it. */
export function idText({ ids }: IdPartition, series: number): string {
  return ids.dictionary ? ids.dictionary[ids.values[series] as number] : String(ids.values[series]);
}
