import { isNumeric, isTemporal } from '../../../data/data-type.js';
import { ASCENDING } from '../../../data/sort-groups.js';
import { distanceIn } from '../../../data/time/duration.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { type CallNode, constantOf, isExactCall, type SyntaxNode } from '../../../expr/syntax.js';
import type { BoundKey, BoundWindow } from '../../../ops/window/bound-window.js';
import type { Extent } from '../../../runtime/tasks/window-call.js';
import type { BindContext } from './context.js';

/** Binds a key of `orderBy`, which may be wrapped in `asc` or `desc`. */
export function bindKey(node: SyntaxNode, binder: BindContext): BoundKey {
  if (!isExactCall(node, 'asc', 'desc')) return { ...ASCENDING, bound: binder.bind(node) };
  const nulls = constantOf(node.args[1]);
  if (nulls !== 'first' && nulls !== 'last')
    throw new FormulaError('BAD_OPTION', `nulls is 'first' or 'last', not ${nulls}.`);
  return { bound: binder.bind(node.args[0]), descending: node.name === 'desc', nullsFirst: nulls === 'first' };
}

function bindExtent(unit: Extent['unit'], ends: readonly SyntaxNode[], order: readonly BoundKey[]): Extent {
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
export function bindWindow({ named }: CallNode, binder: BindContext): BoundWindow {
  const listed = (key: string): readonly SyntaxNode[] =>
    named.flatMap(([name, list]) => (name === key && list.kind === 'list' ? list.items : []));
  const order = listed('orderBy').map((node) => bindKey(node, binder));
  const keys = [...listed('partitionBy').map((node) => binder.bind(node)), ...order.map(({ bound }) => bound)];
  const unit = (['rows', 'range'] as const).find((key) => listed(key).length > 0);
  return { keys, order, extent: unit && bindExtent(unit, listed(unit), order) };
}
