import type { Field } from '../../data/data-type.js';
import type { Condition } from '../../data/source.js';
import type { Table } from '../../data/table.js';
import type { Offsets } from '../streams/stream.js';

/** What a store holds now. */
export interface StoreHead {
  readonly schema: readonly Field[];
  /** Any text that changes whenever the rows do. */
  readonly version: string;
  /** If the store is fed from a stream, a place in it up to which every message is in this version. */
  readonly offsets?: Offsets;
  /** The id of the topic that those offsets belong to, if the store records it. */
  readonly topicId?: string;
}

/** Who asks for a head. */
export interface HeadRequest {
  /** The frame's key columns, as `bind` was given them. */
  readonly id: string;
  readonly time: string;
  /** Aborts once the frame will not read this version again, so that a store can let go of what it holds for it. */
  readonly needed: AbortSignal;
}

/** Which rows to read. */
export interface StoreRequest {
  /** The names of the key columns. */
  readonly id: string;
  readonly time: string;
  /** The columns that must be in the answer, the keys among them. Others may be. */
  readonly columns: readonly string[];
  /**
   * A query's ids (`in`), its range (`>=`, `<=`) and the frame's subset. Times are Dates. Rows that fail any of these
   * should be left out, but need not be: the frame filters again.
   */
  readonly conditions: readonly Condition[];
  /** The version to read, if the store still can. */
  readonly version: string;
  readonly signal: AbortSignal;
}

/** Rows in any order, with the version that they are really from. The frame never mixes two versions. */
export interface StoreAnswer {
  readonly table: Table;
  readonly version: string;
}

/** Where a dataset lives outside the engine. */
export interface Store {
  /** What the registry lists as the frame's source. It must hold no password. */
  readonly name: string;
  head(signal: AbortSignal, request?: HeadRequest): Promise<StoreHead>;
  read(request: StoreRequest): Promise<StoreAnswer>;
  /**
   * One row for each id, over the rows that pass all conditions, with the columns `id`, `rows`, `first` and `last` (its
   * earliest and latest time). Only frames that are partly in memory ask. Without it they read the key columns.
   */
  census?(request: StoreRequest): Promise<StoreAnswer>;
}
