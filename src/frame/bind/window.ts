import type { Column } from '../../column/column.js';
import { isNumeric, isTemporal } from '../../column/data-type.js';
import { ASCENDING, type Direction } from '../../column/sort-groups.js';
import type { Extent } from '../../exec/tasks/window-task.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { CallNode, Node } from '../../expr/node.js';
import type { Action } from '../action.js';
import type { Arrangement, SortKey } from '../algorithms/arrange.js';
import { arrangeBy } from '../algorithms/run-window.js';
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
