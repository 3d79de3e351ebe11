// Which rows a time-series call covers, and what a gap among them does. A gap is a missing or infinite input.

/** The rows that make one result: this one and those before it. */
export interface RollingWindow {
  /** How many rows that is, gaps included. For a window by duration it is the most that a state holds, if it has one. */
  readonly rows: number;
  /** The window is the rows of the last so many nanoseconds. */
  readonly duration?: number;
  /** A window by duration is missing if it has a gap, or if the series began inside it. */
  readonly mustBeFull?: boolean;
  /** The fewest values that give a result. It is less than `rows` only if gaps are omitted. */
  readonly minPeriods: number;
}

/** What a kernel does with a gap. */
export type GapPolicy =
  | /** The row is missing, and the kernel's state carries over it. */ 'skip'
  | /** The kernel sees the value as it is. */ 'keep'
  | /** Every window that holds the gap is missing. */ 'restart'
  | /** The row has its place in a window, which is computed from the other values. */ 'omit';
