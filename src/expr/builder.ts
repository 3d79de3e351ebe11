import type { Value } from '../data/data-type.js';
import { type Declaration, isSetting, type Parameter } from './declaration.js';
import { col, Expr, lit } from './expr.js';
import type { SyntaxNode } from './syntax.js';

/** What a builder takes for a value in each row. A string here names a column; use `lit` for text. */
export type Input = Expr | Value;

/** The last argument of every builder. */
export interface CallOptions {
  /** Restricts the call, and all that is built on it, to these ids. */
  readonly ids?: readonly (string | number | bigint)[];
}

function isOptions(arg: unknown): arg is Record<string, unknown> {
  return typeof arg === 'object' && arg !== null && Object.getPrototypeOf(arg) === Object.prototype;
}

function nodeOf(arg: unknown, parameter: Parameter | undefined): SyntaxNode {
  if (Array.isArray(arg)) return { kind: 'list', items: arg.map((item) => lit(item).node) };
  const names = typeof arg === 'string' && !(parameter && isSetting(parameter));
  return (names ? col(arg) : lit(arg as Input)).node;
}

/** The call that a builder's arguments mean: positional ones, and then perhaps an object of named ones. */
export function buildCall({ name, parameters }: Declaration, given: readonly unknown[]): Expr {
  const last = given.at(-1);
  const { ids, ...options } = isOptions(last) ? last : ({} as Record<string, unknown>);
  const args: SyntaxNode[] = [];
  const named: [string, SyntaxNode][] = [];
  for (const [index, arg] of (isOptions(last) ? given.slice(0, -1) : given).entries()) {
    if (arg === undefined) continue;
    const node = nodeOf(arg, parameters[index]);
    if (args.length === index || !parameters[index]) args.push(node);
    else named.push([parameters[index].name, node]);
  }
  for (const [key, arg] of Object.entries(options)) {
    const parameter = parameters.find((parameter) => parameter.name === key);
    if (arg !== undefined) named.push([key, nodeOf(arg, parameter)]);
  }
  if (ids !== undefined) args.push(nodeOf(ids, undefined));
  return new Expr({ kind: 'call', name, args, named });
}
