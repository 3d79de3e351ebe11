import { QuantframeError } from '../errors/error.js';
import { expr, type Formula } from '../expr/expr.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { SyntaxNode } from '../expr/syntax.js';
import { expand, type OwnColumn } from '../plan/expand.js';
import type { Change } from './change.js';
import type { Remote } from './external/remote.js';
import type { FrameOptions } from './frame-options.js';
import type { PendingRows } from './pending-rows.js';
import type { Edits } from './rows/edits.js';
import { isHidden, type Layout, type Rows } from './rows/rows.js';
import type { Offsets } from './streams/stream.js';

/** Which state of a frame an answer is from. */
export interface Stamp {
  /** The sum of the offsets, and one for each other change. */
  readonly epoch: number;
  /** Every message before these offsets is in it, and no other. Replicas with equal offsets have equal rows. */
  readonly offsets: Offsets;
  /** When it was made, in milliseconds since 1970. */
  readonly time: number;
}

/** How a frame's rows are spaced. Times are in nanoseconds, or in the units of a numeric time column. */
export interface Timing {
  /** The usual distance between an id's rows, or NaN if there were too few rows to tell. */
  readonly period: number;
  /** The time of the newest row, or NaN if there was none. */
  readonly last: number;
  /** Whether the times are bare dates, if there were enough of them to tell. */
  readonly dates: boolean | undefined;
  /** The length of the intervals, such as `'5m'`, if every time is the start of one and none is declared a bar's. */
  readonly starts?: string;
}

/** How a frame of bars takes ticks. */
export interface TickFeed {
  /** The columns of a tick. */
  readonly layout: Layout;
  /** Checks a change's ticks, and gives what the aggregates read of each. */
  read(change: Change): Edits;
  /** The bars with those ticks in them. */
  fold(before: Rows | PendingRows, ticks: Edits): PendingRows;
}

/** What the generations of a frame have in common, for as long as its columns stay the same. */
export interface Shape {
  readonly name: string;
  readonly options: FrameOptions;
  readonly columns: ReadonlyMap<string, OwnColumn>;
  /** As it was at `bind`. Joins go by it, so that later rows never change how they are made. */
  readonly timing?: Timing;
  readonly ticks?: TickFeed;
  /** The frame that it is resampled from, and so on up. */
  readonly leaders?: readonly string[];
}

/** One state of a frame. It never changes, and shares all unchanged rows with its neighbours. */
export interface Generation extends Stamp {
  readonly shape: Shape;
  readonly rows: Rows;
  /** The log that the offsets belong to, if its stream gives ids. */
  readonly topicId?: string;
  /** The latest time that was given to `advance`, in milliseconds since 1970. */
  readonly advanced?: number;
  /** The rest of the rows, if only some are in memory. */
  readonly remote?: Remote;
}

/** A generation's stamp alone, which keeps no rows alive. */
export function stampOf({ epoch, offsets, time }: Stamp): Stamp {
  return { epoch, offsets, time };
}

/** The trees of named formulas. */
export function treesOf(formulas: Readonly<Record<string, Formula>>): [string, SyntaxNode][] {
  return Object.entries(formulas).map(([name, formula]) => [name, expr(formula).node]);
}

/** A frame's shape, once its derived columns are known to be sound. */
export function shapeOf(
  name: string,
  { id, time, fields }: Layout,
  options: FrameOptions,
  functions: FunctionTable,
): Shape {
  const shown = [id, time, ...fields.filter((field) => !isHidden(field))];
  const columns = new Map(shown.map((field) => [field.name, field.type])) as Map<string, unknown>;
  const derived = treesOf(options.derived ?? {});
  for (const [key, formula] of derived) {
    if (columns.has(key))
      throw new QuantframeError('DUPLICATE_COLUMN', `The derived column ${key} is also a stored one.`);
    columns.set(key, { kind: 'derived', formula });
  }
  const shape = { name, options, columns: columns as Shape['columns'] };
  expand(derived, { functions, columns: shape.columns });
  return shape;
}
