import { type Codes, firstRows } from '../../column/codes.js';
import type { Column } from '../../column/column.js';
import { ASCENDING } from '../../column/sort-groups.js';
import { Table } from '../../column/table.js';
import { takeIntegers } from '../../column/take.js';
import { FormulaError } from '../../expr/formula-error.js';
import { type CallNode, type Node, nodesOf } from '../../expr/node.js';
import { printName } from '../../expr/print.js';
import type { Action } from '../action.js';
import { type Aggregate, bindAggregate, isAggregate } from '../aggregates/aggregate.js';
import { takeRows } from '../algorithms/columns.js';
import { Binder } from '../bind/binder.js';
import { Batch, readsOf } from '../bind/bound.js';
import { Call, frameName } from '../bind/call.js';
import { textOf } from '../bind/text-of.js';
import { groupCodes } from '../bind/window.js';
import { sortTable } from './order.js';
import { checkDistinct, type Output, project } from './project.js';
import { blocking, Reader } from './reader.js';
import { passedOn, type Relation } from './relation.js';

/** An expression with the name of its column. */
export type Named = readonly [name: string, node: Node];

/** The tree with each aggregate replaced. Those that have a window are another matter. */
export function replaceAggregates(root: Node, replace: (call: CallNode) => Node, binder: Binder): Node {
  const done = new Map<Node, Node>();
  const visit = (node: Node): Node => {
    if (node.kind !== 'call' || frameName(node) === 'over') return node;
    const walk = (): Node => ({
      ...node,
      args: node.args.map(visit),
      named: node.named.map(([key, arg]) => [key, visit(arg)]),
    });
    if (!done.has(node)) done.set(node, isAggregate(node) ? replace(node) : binder.nested(node, walk));
    return done.get(node) as Node;
  };
  return visit(root);
}

const asTable = (columns: readonly Column[], rows: number): Table =>
  new Table(
    columns.map((column, i) => [`${i}`, column]),
    rows,
  );

/** One row for each group: its keys, and then the columns that `reduce` gives for its code. */
async function collapse(keys: Column[], rows: number, action: Action, reduce: (groups: Codes) => Promise<Column[]>) {
  const groups = await groupCodes(keys, rows, action);
  const firsts = await action.run(firstRows(groups));
  const used = keys.length > 0 ? takeIntegers(groups.codes, firsts) : Int32Array.of(0);
  const columns: Column[] = [];
  for (const key of keys) columns.push(await action.run(takeRows(key, [firsts])));
  for (const state of await reduce(groups)) columns.push(await action.run(takeRows(state, [used])));
  return asTable(columns, used.length);
}

function isSameState(a: Aggregate, b: Aggregate): boolean {
  return (
    a.reduce === b.reduce && a.inputs.length === b.inputs.length && a.inputs.every((input, i) => input === b.inputs[i])
  );
}

/** The keys and the plain aggregates, in order of the keys. */
function summary(
  input: Relation,
  keys: readonly Output[],
  all: ReadonlyMap<string, Aggregate & { node: Node }>,
): Relation {
  const keyBounds = keys.map(({ bound }) => bound);
  return {
    schema: [
      ...keys.map(({ name, bound }) => ({ name, type: bound.type })),
      ...Array.from(all, ([name, { type }]) => ({ name, type })),
    ],
    numRows: keys.length === 0 ? 1 : undefined,
    plan(need) {
      const wanted = [...all].filter(([name]) => need.columns.includes(name));
      const states = wanted
        .map(([, aggregate]) => aggregate)
        .filter((a, i, list) => list.findIndex((b) => isSameState(a, b)) === i);
      const bounds = [...keyBounds, ...states.flatMap(({ inputs }) => inputs)];
      const whole = bounds.some((bound) => bound.whole);
      const conditions = passedOn(
        need,
        (name) => keys.find((key) => key.name === name && !key.node && !whole)?.bound.reads[0],
      );
      const reader = new Reader(input, { columns: readsOf(bounds), conditions });
      const label = (): string =>
        `Aggregate ${wanted.map(([, { node }]) => textOf(node)).join(', ')} by [${keys.map(({ name }) => printName(name)).join(', ')}]`;

      return blocking(need, label, [reader], async (action) => {
        const widths: number[] = [];
        const partsOf = (table: Table): Column[][] => {
          const columns = [...table.columns.values()];
          return [keys.length, ...widths].map((width) => columns.splice(0, width));
        };
        const each = async (run: (state: Aggregate, index: number) => Promise<Column[]>): Promise<Column[]> => {
          const columns: Column[] = [];
          for (const [i, state] of states.entries())
            widths[i] = -columns.length + columns.push(...(await run(state, i)));
          return columns;
        };
        const reduce = async (table: Table): Promise<Table> => {
          const batch = new Batch(table, action);
          return collapse(await batch.columns(keyBounds), table.numRows, action, (groups) =>
            each(async (state) => state.reduce(await batch.columns(state.inputs), groups, action)),
          );
        };
        const merge = (table: Table): Promise<Table> => {
          const [keyColumns, ...parts] = partsOf(table);
          return collapse(keyColumns, table.numRows, action, (groups) =>
            each((state, i) => (state.merge ?? state.reduce)(parts[i], groups, action)),
          );
        };
        const streams = !whole && states.every((state) => state.merge);
        const reduced = await (streams
          ? reader.fold(action, 'groupBy', reduce, merge)
          : reduce(await reader.all(action, 'groupBy')));

        const [keyColumns, ...parts] = partsOf(reduced);
        const columns = keys.map(({ name }, i): [string, Column] => [name, keyColumns[i]]);
        for (const [name, aggregate] of wanted) {
          columns.push([
            name,
            await action.run(aggregate.finish(parts[states.findIndex((state) => isSameState(state, aggregate))])),
          ]);
        }
        const order = keyColumns.map((column) => ({ ...ASCENDING, column }));
        return sortTable(new Table(columns, reduced.numRows), need.columns, order, action);
      });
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
  checkDistinct([...keys.map(({ name }) => name), ...results.map(([name]) => name)], 'Name one of them with as.');
  const aggregates = new Map<string, Aggregate & { node: Node }>();
  const taken = new Set([...keys.map(({ name }) => name), ...results.map(([name]) => name)]);
  const trees = results.map(([name, root]) => {
    const replace = (node: CallNode): Node => {
      let own = node === root ? name : `${frameName(node)}#${aggregates.size}`;
      while (node !== root && taken.has(own)) own += '#';
      aggregates.set(own, { ...bindAggregate(new Call(node, binder)), node });
      return { kind: 'name', name: own };
    };
    return replaceAggregates(root, replace, binder);
  });
  const grouped = summary(input, keys, aggregates);
  const after = new Binder(grouped.schema, binder.functions);
  for (const node of trees.flatMap((tree) => [...nodesOf(tree)])) {
    if (node.kind !== 'name' || after.types.has(node.name) || !binder.types.has(node.name)) continue;
    const problem = `${printName(node.name)} is not a key, so it must be inside an aggregate, such as sum or first.`;
    throw new FormulaError('BAD_AGGREGATE', problem, node.span);
  }
  const outputs = trees.map((node, i) => ({
    name: results[i][0],
    bound: after.bind(node),
    node: node.kind === 'name' ? undefined : node,
  }));
  return project(grouped, [...keys.map(({ name }) => ({ name, bound: after.column(name) })), ...outputs]);
}
