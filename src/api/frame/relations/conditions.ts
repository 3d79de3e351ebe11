import { cellsBeside } from '../../../data/cells/constants.js';
import type { Value } from '../../../data/data-type.js';
import { isNumeric, isTemporal } from '../../../data/data-type.js';
import type { Condition } from '../../../data/source.js';
import { NS_PER_MS, stepOf } from '../../../data/time/time.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import { constantOf } from '../../../expr/syntax.js';
import type { Binder } from '../bind/binder.js';

type Comparison = Exclude<Condition['operator'], 'in'>;
const MIRRORED = new Map<string, Comparison>(
  Object.entries({ '==': '==', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const),
);

/** A constant as the kind of value that a column's cells are, if it is exactly one. */
function valueFor(column: string, node: SyntaxNode, binder: Binder): Value | undefined {
  const { type } = binder.column(column);
  const value = constantOf(node);
  if (value === undefined || value === null) return undefined;
  if (isTemporal(type)) {
    const cell = cellsBeside(type, [value], column);
    return (BigInt(cell.chunks[0].values[0]) * stepOf(cell.type)) % NS_PER_MS === 0n ? cell.get(0) : undefined;
  }
  if (!isNumeric(type)) return typeof value === type.kind ? value : undefined;
  // Beyond 2^53, a comparison of a bigint with a double rounds, and a source's might not.
  if (typeof value === 'bigint') return type.kind === 'bigint' ? value : Number(value);
  return typeof value === 'number' && (type.kind !== 'bigint' || Math.abs(value) < 2 ** 53) ? value : undefined;
}

/** The values that a condition allows, if it lists them. */
export function listed(condition: Condition | undefined): readonly Value[] | undefined {
  return condition?.operator === 'in' ? condition.values : condition?.operator === '==' ? [condition.value] : undefined;
}

/** The simple tests that every row which meets a checked predicate passes. */
export function conditionsOf(
  node: SyntaxNode,
  binder: Binder,
  known = new Map<SyntaxNode, Condition[]>(),
): Condition[] {
  if (!known.has(node)) known.set(node, find(node, binder, known));
  return known.get(node) as Condition[];
}

function find(node: SyntaxNode, binder: Binder, known: Map<SyntaxNode, Condition[]>): Condition[] {
  if (node.kind !== 'call') return [];
  const { name, args } = node;
  if (name === '&&') return [...new Set(args.flatMap((arg) => conditionsOf(arg, binder, known)))];
  if (name === '||') {
    const [[a], [b]] = args.map((arg) => conditionsOf(arg, binder, known));
    const [these, those] = [listed(a), listed(b)];
    return these && those && a.column === b.column
      ? [{ column: a.column, operator: 'in', values: [...new Set([...these, ...those])] }]
      : [];
  }
  const mirrored = MIRRORED.get(name);
  const [subject, other] = mirrored && args[0].kind !== 'name' ? [args[1], args[0]] : args;
  const isList = binder.functions.find(node) === binder.functions.find({ name: 'isIn', exact: true });
  if (subject?.kind !== 'name' || !other || !(mirrored || isList)) return [];
  const column = binder.resolve(subject.name);
  const items = other.kind === 'list' ? other.items.filter((item) => constantOf(item) !== null) : [other];
  const values = items.map((item) => valueFor(column, item, binder));
  if (values.includes(undefined)) return [];
  if (!mirrored) return [{ column, operator: 'in', values: values as Value[] }];
  return [{ column, operator: subject === args[0] ? (name as Comparison) : mirrored, value: values[0] as Value }];
}
