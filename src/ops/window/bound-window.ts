import type { Direction } from '../../data/sort-groups.js';
import type { Extent } from '../../runtime/tasks/window-call.js';
import type { Bound } from '../bound.js';

/** An expression to sort by. */
export interface BoundKey extends Direction {
  readonly bound: Bound;
}

/** A window whose keys have been checked. */
export interface BoundWindow {
  /** The partition's keys, and then the order's. */
  readonly keys: readonly Bound[];
  readonly order: readonly BoundKey[];
  /** The frame, if one was given. */
  readonly extent?: Extent;
}
