// The transforms that choose, add and rename columns, all as projections.

import { Column } from '../../../data/column.js';
import type { Bars } from '../../../data/data-type.js';
import { barsOf } from '../../../data/time/known-times.js';
import { FormulaError } from '../../../expr/formula-error.js';
import type { FunctionTable } from '../../../expr/function-table.js';
import { matchingNames } from '../../../expr/names.js';
import { printName } from '../../../expr/print.js';
import { subtreesOf } from '../../../expr/syntax.js';
import { derive } from '../../../ops/bound.js';
import { namesOf, type Relation } from '../../../ops/relation.js';
import { Binder, checkName } from '../bind/binder.js';
import { extend } from '../relations/extend.js';
import { aggregate, replaceAggregates } from '../relations/group.js';
import { type Named, type Output, outputOf, project } from '../relations/project.js';
import { namedNodes } from './arguments.js';

/** The columns for which `nameOf` gives a name, under that name. */
export function keep(input: Relation, binder: Binder, nameOf: (name: string) => string | false): Relation {
  const outputs = namesOf(input).flatMap((old) => {
    const name = nameOf(old);
    return name === false ? [] : { name, bound: binder.column(old) };
  });
  return project(input, outputs);
}

/** The keys of `groupBy`. */
export function groupKeys(items: readonly unknown[], binder: Binder): Output[] {
  return namedNodes(items, binder).map((item) => outputOf(item, binder));
}

/** A key whose times label bars by their starts. */
export function asBars(key: Output, bars: Bars): Output {
  const type = barsOf(key.bound.type, bars);
  return { ...key, bound: derive(type, [key.bound], ([{ chunks }]) => new Column(type, chunks)) };
}

/** `select`, in which `'*'` stands for every column. */
export function select(input: Relation, items: readonly unknown[], binder: Binder): Relation {
  const columns = namedNodes(
    items.flat().flatMap((item) => (item === '*' ? namesOf(input) : [item])),
    binder,
  );
  let aggregates = false;
  for (const [, node] of columns) replaceAggregates(node, (call) => (aggregates = true) && call, binder);
  return aggregates
    ? aggregate(input, [], columns, binder)
    : project(
        input,
        columns.map((item) => outputOf(item, binder)),
      );
}

/** Explains a column that is defined by its own earlier values, which looks like any other unknown one. */
function checkNotRecursive([name, root]: Named, names: readonly string[]): void {
  const own = [...subtreesOf(root)].find((node) => node.kind === 'name' && node.name === name);
  if (!own || matchingNames(name, names).length > 0) return;
  const remedy =
    "For values made from their own earlier ones, use RECUR: expr('RECUR(PREV(1) + PREV(2), [0, 1])').over(window).";
  const problem = `${printName(name)} does not exist yet, so it cannot be computed from itself.`;
  throw new FormulaError('UNKNOWN_COLUMN', `${problem} ${remedy}`, own.span);
}

/** Every column, with some replaced in place and others added at the end. */
export function withColumns(
  input: Relation,
  functions: FunctionTable,
  columnsOf: (binder: Binder) => readonly Named[],
): Relation {
  return extend(input, (types) => {
    const binder = new Binder(types, functions);
    return columnsOf(binder).map((column) => {
      try {
        checkName(column[0]);
        return outputOf(column, binder);
      } catch (error) {
        checkNotRecursive(column, [...types.keys()]);
        throw error;
      }
    });
  });
}
