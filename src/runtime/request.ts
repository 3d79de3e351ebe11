import type { PlanNode } from '../plan/node.js';
import type { Stage } from '../plan/stages.js';
import type { Codec } from './codec.js';
import type { Runner, RunOptions } from './runner.js';

/** For each series of an id partition, `counts` consecutive rows after its first `skips`. */
export interface RowSelection {
  readonly skips?: Int32Array;
  readonly counts: Int32Array;
}

/** A node whose values are wanted, with a selection of rows for each id partition. */
export interface NodeRequest {
  readonly node: PlanNode;
  readonly rows: readonly RowSelection[];
  /** The node is small, and its values are wanted as the Uint8Arrays of a ByteColumn, not as doubles. */
  readonly packed?: boolean;
  /** The values are made by `sharedBuffer`, to be the chunks of a column. */
  readonly inSharedMemory?: boolean;
}

/** How and where to run. */
export interface Context extends RunOptions {
  readonly runner: Runner;
  readonly codec: Codec;
  /** The panel's segments outlive the query, so workers may be sent them for a later one instead. */
  readonly isStored?: boolean;
  /** The size to keep the exchange within, as far as bands can. */
  readonly exchangeBytes?: number;
  /** The result of `cutStages` for the requested nodes, if the caller has kept it. */
  readonly stages?: readonly Stage[];
  /**
   * Kernel state by stage and id partition: `program.stateSize` doubles for each series in turn. With it, the panel's rows
   * continue the series that made the state. Where there is none they start afresh. It is not changed.
   */
  readonly resume?: readonly (readonly (Float64Array | undefined)[] | undefined)[];
}

/** What a run gives. */
export interface Outcome {
  /** By request and id partition, the selected rows. For `final` nodes it is by request and time partition. */
  readonly values: Float64Array[][];
  /** If the context had `resume`, the state after the panel's rows, in the same form. */
  readonly states: Float64Array[][];
}
