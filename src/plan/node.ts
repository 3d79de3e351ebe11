import type { ByteScale } from '../data/byte-column.js';
import type { DataType } from '../data/data-type.js';
import type { ColumnMap } from '../expr/column-bodies.js';
import type { CrossCall, Script, SeriesCall } from '../expr/declaration.js';
import type { Span } from '../expr/syntax.js';
import type { RowKernel } from '../generated/bindings.js';

/** A row-wise function of typed columns. It is JavaScript, so it runs on the calling thread. */
export interface MapOperation {
  readonly kind: 'map';
  /** The function and its constants, which tell one mapping from another. */
  readonly call: string;
  readonly mapping: ColumnMap;
  /** For each input, the type of its node and the type that the mapping wants. */
  readonly takes: readonly (readonly [carried: DataType, wanted: DataType])[];
  readonly gives: DataType;
  readonly weight: number;
}

interface Masked {
  /** A mask follows its inputs, and it runs over only the rows on which that is present: see masks.ts. */
  readonly masked?: boolean;
  /** How many keys come last, after the mask. It starts afresh wherever one of them changes. */
  readonly resets?: number;
}

/** The names under which a plan reads the times of whatever rows it runs on: their milliseconds, and the nanoseconds beyond. */
export const ROW_TIME = { milliseconds: '\0milliseconds', nanoseconds: '\0nanoseconds' } as const;

/** Whether a column's name is one of ROW_TIME. */
export function isRowTime(name: string): boolean {
  return name === ROW_TIME.milliseconds || name === ROW_TIME.nanoseconds;
}

interface Final {
  /** It runs in the last stage, which goes by time and gives one value of it for each time and group: see by-time.ts. */
  readonly final?: boolean;
}

/** What a node does. */
export type Operation = Final &
  (
    | /** With `asText` it reads each cell as its text, which keeps the digits that a double would round. */ {
        readonly kind: 'column';
        readonly name: string;
        readonly asText?: boolean;
      }
    | MapOperation
    | { readonly kind: 'constant'; readonly value: number | string }
    | /** 1 in the rows of these ids, and 0 in the others. */ {
        readonly kind: 'members';
        readonly ids: readonly string[];
      }
    | {
        readonly kind: 'row';
        readonly kernel: RowKernel;
        readonly weight?: number;
        readonly starts?: 'earliest' | 'at once';
        /**
         * It copies its input, to fix which rows that is computed on: those of the input's own frame (`column`), or those
         * of the time-series function that it is given to, time by time (`argument`).
         */
        readonly anchor?: 'column' | 'argument';
      }
    | /** A recurrence's earlier value. It is never part of a finished plan. */ {
        readonly kind: 'previous';
        readonly state: number;
        readonly lag: number;
      }
    | ({ readonly kind: 'series' } & SeriesCall & Masked)
    | /** If it is `keyed`, its last input holds the keys of its groups. */ ({
        readonly kind: 'cross';
        readonly keyed?: boolean;
      } & CrossCall)
    | ({
        readonly kind: 'script';
        readonly name: string;
        readonly args: readonly number[];
        readonly run: Script;
      } & Masked)
  );

/**
 * One distinct computation. Whatever its type, it runs as doubles with NaN for missing: a boolean is 0 or 1, a time
 * is milliseconds since 1970, and text is a code that is equal where the text is, and has no order.
 */
export type PlanNode = Operation & {
  /** Greater than that of each input, so that sorting by it gives an order in which nodes can run. */
  readonly id: number;
  readonly type: DataType;
  readonly inputs: readonly PlanNode[];
  /** The frames that it reads, if the plan has several. It lives on the rows of the finest: see joins.ts. */
  readonly frames: readonly string[];
  /** The call that it came from, with a `#` for each input, for `explain`. */
  readonly label: string;
};

/** A set of ids, as text. Undefined means all of them. */
export type IdSet = ReadonlySet<string> | undefined;

/** A node, with the ids that lists in the formula restrict it to. */
export interface Term {
  readonly node: PlanNode;
  readonly ids?: IdSet;
  /** If it is a list for `by`, the nodes of all its items. */
  readonly keys?: readonly PlanNode[];
}

/** Formulas with their composites expanded and their common parts merged. */
export interface Plan {
  /** One for each formula, and then one with the low bits of each that is an exact integer: see src/runtime/exact.ts. */
  readonly outputs: readonly (Term & { readonly name: string; readonly lowBitsOf?: string })[];
  /** The ids whose rows can affect an output. */
  readonly universe: IdSet;
  /** Each id that a list names, with its place. */
  readonly listed: ReadonlyMap<string, Span | undefined>;
  /** If the outputs are aggregates, what runs on their rows and gives the query's results. */
  readonly byTime?: ByTimePlan;
}

/** The part of a plan that has one row for each time and group. */
export interface ByTimePlan {
  /** The columns that tell its groups apart. */
  readonly keys: readonly string[];
  readonly plan: Plan;
}

/** The node of each of a plan's outputs. */
export function rootsOf({ outputs }: Plan): PlanNode[] {
  return outputs.map(({ node }) => node);
}

/** The nodes that `roots` need, in an order in which they can run. Nothing beneath a `given` node is visited. */
export function nodesBeneath(roots: readonly PlanNode[], given: (node: PlanNode) => boolean = () => false): PlanNode[] {
  const nodes = new Set(roots);
  for (const node of nodes) if (!given(node)) for (const input of node.inputs) nodes.add(input);
  return [...nodes].sort((a, b) => a.id - b.id);
}

/** A name for what a column node reads, which tells a column's text from its numbers. */
export function readName({ name, asText }: Operation & { kind: 'column' }): string {
  return asText ? `${name}\0text` : name;
}

/** Whether a node runs along each id's rows. */
export function isAlongTime(node: PlanNode): boolean {
  return node.kind === 'series' || node.kind === 'script';
}

/** Whether a node needs each series whole, so that it can be neither cut short nor resumed. */
export function needsWholeSeries(node: PlanNode): boolean {
  return node.kind === 'script' || (node.kind === 'series' && node.looksAhead === true);
}

/** Whether each of a node's values fits in a byte. */
export function isSmall(node: PlanNode): boolean {
  return node.type.kind === 'boolean' || ('small' in node && node.small === true);
}

/** A node as bytes, if it can be: itself if it is small, or else the steps that it rescales, with their scale. */
export function asBytes(node: PlanNode): { readonly node: PlanNode; readonly scale?: ByteScale } | undefined {
  if (isSmall(node)) return { node };
  if (node.kind !== 'row' || node.kernel !== 'timesPlus') return undefined;
  const [step, least] = node.inputs.slice(1).map((input) => Number(input.kind === 'constant' && input.value));
  return { node: node.inputs[0], scale: { step, least } };
}
