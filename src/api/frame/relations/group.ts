import { ASCENDING } from '../../../data/sort-groups.js';
import { Table } from '../../../data/table.js';
import type { Declaration } from '../../../expr/declaration.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { printName, textOf } from '../../../expr/print.js';
import { type CallNode, isExactCall, mapChildren, type SyntaxNode, subtreesOf } from '../../../expr/syntax.js';
import type { Action } from '../../../ops/action.js';
import type { Aggregate } from '../../../ops/aggregate/aggregate.js';
import { reduceAll } from '../../../ops/aggregate/reduce.js';
import { readsOf } from '../../../ops/bound.js';
import { blocking, Reader } from '../../../ops/reader.js';
import { passedOn, type Relation, typesOf } from '../../../ops/relation.js';
import { sortTable } from '../../../ops/sort/sort-rows.js';
import { Binder } from '../bind/binder.js';
import { bindCall } from '../bind/context.js';
import { aggregateOf } from '../bind/window-functions.js';
import { checkDistinct, type Named, type Output, outputOf, project } from './project.js';

/** The tree with each aggregate replaced. Those that have a window are another matter. */
export function replaceAggregates(
  root: SyntaxNode,
  replace: (call: CallNode, declaration: Declaration) => SyntaxNode,
  binder: Binder,
): SyntaxNode {
  const done = new Map<SyntaxNode, SyntaxNode>();
  const visit = (node: SyntaxNode): SyntaxNode => {
    if (node.kind !== 'call' || isExactCall(node, 'over')) return node;
    const declaration = binder.functions.find(node);
    const walk = (): SyntaxNode =>
      declaration?.body.kind === 'aggregate' ? replace(node, declaration) : mapChildren(node, visit);
    if (!done.has(node)) done.set(node, binder.nested(node, walk));
    return done.get(node) as SyntaxNode;
  };
  return visit(root);
}

/** The keys and the plain aggregates, in order of the keys. */
function summary(input: Relation, keys: readonly Output[], aggregates: ReadonlyMap<string, Aggregate>): Relation {
  const [keyNames, keyBounds] = [keys.map(({ name }) => name), keys.map(({ bound }) => bound)];
  const keyFields = keys.map(({ name, bound }) => ({ name, type: bound.type }));
  return {
    schema: [...keyFields, ...Array.from(aggregates, ([name, { type }]) => ({ name, type }))],
    numRows: keys.length === 0 ? 1 : undefined,
    plan(pushdown) {
      const names = pushdown.columns.filter((name) => aggregates.has(name));
      const wanted = names.map((name) => aggregates.get(name) as Aggregate);
      const inputs = [...keyBounds, ...wanted.flatMap(({ inputs }) => inputs)];
      const plainKeys = inputs.some(({ whole }) => whole) ? [] : keys.filter(({ node }) => !node);
      const conditions = passedOn(pushdown, (name) => plainKeys.find((key) => key.name === name)?.bound.reads[0]);
      const reader = new Reader(input, { columns: readsOf(inputs), conditions });
      const run = async (action: Action): Promise<Table> => {
        const { columns, numRows } = await reduceAll(reader, keyBounds, wanted, action);
        const named = [...keyNames, ...names].map((name, i) => [name, columns[i]] as const);
        const order = columns.slice(0, keys.length).map((column) => ({ ...ASCENDING, column }));
        return sortTable(new Table(named, numRows), pushdown.columns, order, action);
      };
      const label = (): string => `Aggregate ${names.join(', ')} by [${keyNames.map(printName).join(', ')}]`;
      return blocking(pushdown, label, [reader], run);
    },
  };
}

/** One row for each distinct combination of the keys, with expressions over its aggregates. */
export function aggregate(
  input: Relation,
  keys: readonly Output[],
  results: readonly Named[],
  binder: Binder,
): Relation {
  const keyNames = keys.map(({ name }) => name);
  checkDistinct([...keyNames, ...results.map(([name]) => name)], 'Name one of them with as.');
  const aggregates = new Map<string, Aggregate>();
  const replace = (node: CallNode, declaration: Declaration): SyntaxNode => {
    const bound = aggregateOf(bindCall(declaration, node, binder));
    let name = textOf(node);
    while (aggregates.has(name) || binder.types.has(name) || keyNames.includes(name)) name += "'";
    aggregates.set(name, bound);
    return { kind: 'name', name };
  };
  const trees = results.map(([name, root]): Named => [name, replaceAggregates(root, replace, binder)]);
  const grouped = summary(input, keys, aggregates);
  const after = new Binder(typesOf(grouped.schema), binder.functions);
  for (const node of trees.flatMap(([, tree]) => [...subtreesOf(tree)])) {
    if (node.kind !== 'name' || after.types.has(node.name) || !binder.types.has(node.name)) continue;
    const problem = `${printName(node.name)} is not a key, so it must be inside an aggregate, such as sum or first.`;
    const remedy = node.span ? " Write aggregates as sum('x'): in a formula's text, SUM(x, n) is a moving sum." : '';
    throw new FormulaError('BAD_AGGREGATE', problem + remedy, node.span);
  }
  const kept = keyNames.map((name) => ({ name, bound: after.column(name) }));
  return project(grouped, [...kept, ...trees.map((tree) => outputOf(tree, after))]);
}
