import { type Codes, jointCodes } from '../../column/codes.js';
import type { Column } from '../../column/column.js';
import { isNumeric, isTemporal } from '../../column/data-type.js';
import { toNumbers } from '../../column/numbers.js';
import { ASCENDING, type Direction } from '../../column/sort-groups.js';
import { sortEncoders } from '../../column/sort-keys.js';
import type { Job } from '../../exec/tasks/job.js';
import type { Extent, WindowCall } from '../../exec/tasks/window-task.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { CallNode, Node } from '../../expr/node.js';
import type { Action } from '../action.js';
import { type Arrangement, arrange, encodeKeys, releaseSlots, type SortKey, slotOf } from '../algorithms/arrange.js';
import { flattenAll } from '../algorithms/columns.js';
import { partition, ungrouped } from '../algorithms/partition.js';
import { consecutivePieces } from '../algorithms/pieces.js';
import { borrow } from '../algorithms/scatter.js';
import { distanceIn } from '../time/duration.js';
import type { Binder } from './binder.js';
import type { Batch, Bound } from './bound.js';
import { constantOf, frameName } from './call.js';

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

/** Binds a key of `orderBy`, which may be wrapped in `asc` or `desc`. */
export function bindKey(node: Node, binder: Binder): BoundKey {
  const name = frameName(node);
  if (node.kind !== 'call' || (name !== 'asc' && name !== 'desc')) return { ...ASCENDING, bound: binder.bind(node) };
  const nulls = constantOf(node.args[1]);
  if (nulls !== 'first' && nulls !== 'last')
    throw new FormulaError('BAD_OPTION', `nulls is 'first' or 'last', not ${nulls}.`);
  return { bound: binder.bind(node.args[0]), descending: name === 'desc', nullsFirst: nulls === 'first' };
}

function bindExtent(unit: Extent['unit'], ends: readonly Node[], order: readonly BoundKey[]): Extent {
  const refuse = (problem: string): never => {
    throw new FormulaError('BAD_WINDOW', problem);
  };
  const [start, end] = ends.map(constantOf).map((offset) => {
    if (offset === -Infinity || offset === Infinity) return offset;
    if (order.length === 0) refuse(`${unit}Between needs a window with orderBy.`);
    if (unit === 'rows')
      return Number.isInteger(offset) ? (offset as number) : refuse(`rowsBetween takes whole numbers, not ${offset}.`);
    const { type } = order[0].bound;
    if (offset !== 0 && (order.length > 1 || !(isNumeric(type) || isTemporal(type)))) {
      refuse('rangeBetween with a distance needs exactly one order key, of numbers or times.');
    }
    return distanceIn(type, offset as number, 'A range');
  });
  return start <= end && start < Infinity && end > -Infinity
    ? { unit, start, end }
    : refuse('A frame must start before it ends.');
}

/** Binds the node of a `Window`. */
export function bindWindow({ named }: CallNode, binder: Binder): BoundWindow {
  const listed = (key: string): readonly Node[] =>
    named.flatMap(([name, list]) => (name === key && list.kind === 'list' ? list.items : []));
  const order = listed('orderBy').map((node) => bindKey(node, binder));
  const keys = [...listed('partitionBy').map((node) => binder.bind(node)), ...order.map(({ bound }) => bound)];
  const unit = (['rows', 'range'] as const).find((key) => listed(key).length > 0);
  return { keys, order, extent: unit && bindExtent(unit, listed(unit), order) };
}

/** The values of a window's keys. */
export async function keysOf(
  { keys, order }: BoundWindow,
  batch: Batch,
): Promise<{ groups: Column[]; order: SortKey[] }> {
  const groups = await batch.columns(keys);
  return { order: groups.splice(keys.length - order.length).map((column, i) => ({ ...order[i], column })), groups };
}

/** Each row's group. */
export async function groupCodes(groups: readonly Column[], rows: number, action: Action): Promise<Codes> {
  return action.run(jointCodes(await action.run(flattenAll(groups)), rows));
}

/** Rows in groups, each in order. */
export async function arrangeBy(groups: readonly Column[], order: readonly SortKey[], rows: number, action: Action) {
  const parts =
    groups.length > 0
      ? await action.run(partition(await groupCodes(groups, rows, action)))
      : ungrouped(consecutivePieces([rows]));
  return arrange(parts, encodeKeys(order), action);
}

const MOST_REMEMBERED = 3;
const arrangements = new WeakMap<Action, { signature: unknown[]; arrangement: Arrangement }[]>();

/** A window's rows in order. Functions over the same keys share one sort within an action. */
export async function arrangementOf(window: BoundWindow, batch: Batch): Promise<Arrangement> {
  const [{ action, table }, { groups, order }] = [batch, await keysOf(window, batch)];
  const signature = [table.numRows, ...groups, ...order.flatMap((key) => [key.descending, key.nullsFirst, key.column])];
  const recent = arrangements.get(action) ?? [];
  const known = recent.find(
    (entry) => entry.signature.length === signature.length && entry.signature.every((part, i) => part === signature[i]),
  );
  if (known) return known.arrangement;
  const arrangement = await arrangeBy(groups, order, table.numRows, action);
  arrangements.set(action, [{ signature, arrangement }, ...recent].slice(0, MOST_REMEMBERED));
  return arrangement;
}

/** Runs a window function over arranged rows. Its results are in the rows' own order. */
export function runWindow(arrangement: Arrangement, call: WindowCall, values: Column | undefined, action: Action) {
  const { pieces, groups, orders, keys, worthSending } = arrangement;
  const extent = 'extent' in call && call.extent.unit === 'range' ? [call.extent.start, call.extent.end] : [];
  const key = extent.some((offset) => offset !== 0 && Number.isFinite(offset)) ? keys[0].column : undefined;
  const measured = key ? sortEncoders(key.chunks).map((encode) => ({ column: key, encode })) : [];
  return action.pool.retrying(async (): Promise<Float64Array[]> => {
    const inputs: Float64Array[][] = [];
    for (const { column, encode } of values ? [{ column: values, encode: toNumbers }, ...measured] : []) {
      inputs.push(await action.run(pieces.split(column, encode)));
    }
    const jobs = orders.map(({ rows = new Int32Array(0), edges }, piece): Job => {
      const length = pieces.sizes[piece];
      const result = {
        length,
        values: pieces.consecutive ? undefined : new Float64Array(borrow(8 * length), 0, length),
      };
      const given = inputs.map((arrays) => slotOf(arrays[piece], pieces.consecutive));
      const task = { kind: 'window', starts: groups[piece].starts, call, descending: keys[0]?.descending } as const;
      return { task, slots: [result, slotOf(edges, true), slotOf(rows, true), ...given] };
    });
    await action.runner(worthSending).run(jobs, action.signal);
    const results = await action.run(pieces.merge(jobs.map(({ slots }) => slots[0].values as Float64Array)));
    if (!pieces.consecutive) releaseSlots(jobs, 0);
    return results;
  });
}
