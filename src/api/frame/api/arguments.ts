import { QuantframeError } from '../../../errors/error.js';
import { input } from '../../../expr/builder.js';
import { Expr, expr, type Formula } from '../../../expr/expr.js';
import { textOf } from '../../../expr/print.js';
import { constantOf, isExactCall, type SyntaxNode } from '../../../expr/syntax.js';
import type { Binder } from '../bind/binder.js';
import type { Named } from '../relations/project.js';

/** Keys, which may also come in one array. */
export function keyNodes(keys: readonly (string | Expr)[]): SyntaxNode[] {
  return keys.flat().map((key) => {
    if (typeof key === 'string' || key instanceof Expr) return input(key).node;
    throw new QuantframeError('BAD_ARGUMENT', "A key is a column's name or an expression. To reverse one, use desc.");
  });
}

function named(node: SyntaxNode, binder: Binder): Named {
  if (node.kind === 'name') return [binder.resolve(node.name, node), node];
  if (isExactCall(node, 'as')) return [String(constantOf(node.args[1])), node.args[0]];
  if (isExactCall(node, 'cast', 'tryCast')) {
    const isNamed = node.args[0].kind === 'name' || isExactCall(node.args[0], 'as');
    if (isNamed) return [named(node.args[0], binder)[0], node];
  }
  return [textOf(node), node];
}

/** The columns that the arguments of `select`, `groupBy` or `agg` stand for: names, expressions, or objects of them. */
export function namedNodes(items: readonly unknown[], binder: Binder): Named[] {
  return items.flat().flatMap((item): Named[] => {
    if (typeof item === 'string' || item instanceof Expr) return [named(input(item).node, binder)];
    if (typeof item === 'object' && item !== null)
      return Object.entries(item).map(([name, formula]) => [name, expr(formula as Formula).node]);
    throw new QuantframeError(
      'BAD_ARGUMENT',
      `Expected a column's name, an expression or an object of them, but got ${item}.`,
    );
  });
}

/** A number of rows or partitions. */
export function checkCount(owner: string, count: number, least = 0): number {
  if (Number.isInteger(count) && count >= least) return count;
  throw new QuantframeError(
    'BAD_ARGUMENT',
    `${owner} needs a whole number of at least ${least}, not ${typeof count === 'string' ? `'${count}'` : count}.`,
  );
}

/** The entries of an object with text for each of some columns, under the names that its keys mean. */
export function textEntries<T extends string>(owner: string, object: object, binder: Binder): [string, T][] {
  const entries = typeof object === 'object' && !Array.isArray(object) ? Object.entries(object ?? {}) : undefined;
  if (entries?.every(([, value]) => typeof value === 'string')) {
    return entries.map(([name, value]) => [binder.resolve(name), value]);
  }
  throw new QuantframeError('BAD_ARGUMENT', `${owner} takes an object with text for each column: { column: '…' }.`);
}
