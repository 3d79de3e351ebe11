import { mapDistinct } from '../../../data/cells/map-distinct.js';
import { BOOLEAN } from '../../../data/data-type.js';
import { compareText } from '../../../data/dictionary.js';
import { COMPARISONS } from '../../../expr/operators.js';
import { type CallNode, constantOf } from '../../../expr/syntax.js';
import { type Bound, derive } from '../../../ops/bound.js';
import type { BindContext } from './context.js';

/**
 * A comparison of text with a constant, if the call is one. A formula would hash all the distinct texts, and this
 * only looks at each.
 */
export function bindTextComparison(node: CallNode, binder: BindContext): Bound | undefined {
  const { name, args } = node;
  const side = COMPARISONS.includes(name) ? args.findIndex((arg) => typeof constantOf(arg) === 'string') : -1;
  const input = side < 0 ? undefined : binder.nested(node, () => binder.withoutFormula(args[1 - side]));
  if (input?.type.kind !== 'string') return undefined;
  const [other, equal] = [constantOf(args[side]) as string, name !== '!=' && name.endsWith('=')];
  const sign = (name[0] === '<') === (side === 0) ? 1 : -1;
  const isOrdering = name !== '==' && name !== '!=';
  const test = (text: string): boolean =>
    text === other ? equal : isOrdering ? sign * compareText(text, other) > 0 : !equal;
  return derive(BOOLEAN, [input], (columns) => mapDistinct(columns, BOOLEAN, test));
}
