import type { Value } from '../../data/data-type.js';
import type { Condition } from '../../data/source.js';
import { FormulaError } from '../../expr/formula-error.js';
import { parse } from '../../expr/parse.js';
import type { SyntaxNode } from '../../expr/syntax.js';

const MIRRORED = new Map(Object.entries({ '==': '==', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' }));

function constantOf(node: SyntaxNode): Value | undefined {
  if (node.kind === 'literal') return node.value;
  const negated = node.kind === 'call' && node.name === 'unary-' ? constantOf(node.args[0]) : undefined;
  return typeof negated === 'number' ? -negated : undefined;
}

function conditionsIn(node: SyntaxNode): Condition[] {
  if (node.kind === 'name') return [{ column: node.name, operator: '==', value: true }];
  const { name, args } = node.kind === 'call' ? node : { name: '', args: [] };
  if (name === '&&') return args.flatMap(conditionsIn);
  if (name === '||') {
    const sides = args.flatMap(conditionsIn);
    const lists = sides.map((side) => (side.operator === 'in' ? side.values : side.operator === '==' && [side.value]));
    if (sides.length === 2 && sides[0].column === sides[1].column && lists[0] && lists[1]) {
      return [{ column: sides[0].column, operator: 'in', values: [...lists[0], ...lists[1]] }];
    }
  } else if (MIRRORED.has(name)) {
    const [subject, other, operator] =
      args[0].kind === 'name' ? [...args, name] : [args[1], args[0], MIRRORED.get(name)];
    const value = constantOf(other as SyntaxNode);
    if ((subject as SyntaxNode).kind === 'name' && value !== undefined) {
      return [{ column: (subject as { name: string }).name, operator, value } as Condition];
    }
  }
  const allowed = 'comparisons of a column with a constant, joined by &&, or by || between values of one column';
  throw new FormulaError('BAD_OPTION', `A store must be able to test a subset. Use ${allowed}.`, node.span);
}

/** A subset as conditions, all of which a row must pass. */
export function subsetConditions(subset: string | readonly Condition[]): readonly Condition[] {
  return typeof subset === 'string' ? conditionsIn(parse(subset)) : [subset].flat();
}
