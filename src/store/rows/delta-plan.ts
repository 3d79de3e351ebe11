import type { Segment, StoredTime } from '../../runtime/panel/panel.js';
import type { Move } from './gather.js';
import type { Ids } from './ids.js';
import type { Rows } from './rows.js';

/** Which rows some edits reach. */
export interface Reach {
  /** The series that the positions here refer to. */
  readonly ids: Ids;
  /** For each series, how many of its first rows are as they were. */
  readonly kept: Int32Array;
  /** The series that had an edit, in order. */
  readonly series: Int32Array;
  /** The earliest time that was touched. */
  readonly since: StoredTime;
  /** Whether any edit was a delete. */
  readonly deletes?: boolean;
  /** Whether each of those series got one new last row and nothing else. The newest delta has just those rows. */
  readonly appends?: boolean;
}

/** Where the rows of a change go in its delta. It is worked out without touching any cell. */
export interface DeltaPlan {
  /** The times of the delta's rows, and where those that are not new come from. */
  readonly times: Omit<Segment, 'columns'>;
  readonly moves: readonly Move[];
  /** For each edit, the row of the delta that it writes to, or -1. */
  readonly targets: Int32Array;
  /** For each series, its run in the delta. */
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  /** Whether any row came or went, and whether any series lost its last one. */
  readonly resized: boolean;
  readonly emptied?: boolean;
  /** An edit that wrote to the same row as an earlier one. */
  readonly duplicate?: number;
  readonly reach: Reach;
  /** What remains of the old rows, with the lengths and last times that they will have once the delta is added. */
  remainder(): Rows;
}
