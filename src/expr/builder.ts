import type { Value } from '../data/data-type.js';
import { ownArguments } from '../errors/arity.js';
import { checkOptions } from '../errors/options.js';
import { matchArguments } from './arguments.js';
import { type Declaration, GAPS_OPTION, isSetting, type Parameter } from './declaration.js';
import { col, Expr, lit } from './expr.js';
import type { CallNode, SyntaxNode } from './syntax.js';

/** What a builder takes for a value in each row. A string here names a column; use `lit` for text. */
export type Input = Expr | Value;

/** A column by name, or an expression. */
export type ColumnInput = string | Expr;

/** The last argument of every upper-case builder. */
export interface CallOptions {
  /** Restricts the call, and all that is built on it, to these ids. */
  readonly ids?: readonly (string | number | bigint)[];
  /** For a time-series function, `skip` runs it over only the rows on which its inputs are present. */
  readonly gaps?: 'keep' | 'skip';
  /** For a time-series function, a key in each row. The series starts afresh whenever it changes. */
  readonly reset?: Input;
}

/** The option of every calendar function. */
export interface ZoneOptions {
  /** A name such as `America/New_York`, or an offset such as `+05:30`. */
  readonly zone?: string;
}

/** The option of the functions that choose a row. */
export interface NullOptions {
  /** Rows where the value is missing are not counted. */
  readonly ignoreNulls?: boolean;
}

/** The options of `lag` and `lead`. */
export interface ShiftOptions extends NullOptions {
  /** The value where the partition has no such row. It never replaces a missing value. */
  readonly default?: Value;
}

/** An argument in which a string names a column. */
export function input(value: Input): Expr {
  return typeof value === 'string' ? col(value) : lit(value);
}

function isOptions(arg: unknown): arg is Record<string, unknown> {
  return typeof arg === 'object' && arg !== null && Object.getPrototypeOf(arg) === Object.prototype;
}

function nodeOf(arg: unknown, parameter: Parameter | undefined): SyntaxNode {
  const itemOf: (item: Input) => Expr = parameter?.name === 'by' ? input : lit;
  if (Array.isArray(arg)) return { kind: 'list', items: arg.map((item) => itemOf(item).node) };
  return (parameter && isSetting(parameter) ? lit(arg as Input) : input(arg as Input)).node;
}

/** The call that a builder's arguments mean: positional ones, and then perhaps an object of named ones. */
export function buildCall({ name, parameters, outputs = [] }: Declaration, all: readonly unknown[]): Expr {
  const given = ownArguments(all);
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
    const parameter = [...parameters, GAPS_OPTION].find((parameter) => parameter.name === key);
    if (arg !== undefined) named.push([key, nodeOf(arg, parameter)]);
  }
  if (ids !== undefined) args.push(nodeOf(ids, undefined));
  const call: CallNode = { kind: 'call', name, args, named };
  const fields = outputs.map((output) => [output, new Expr({ ...call, output })]);
  return Object.assign(new Expr(call), Object.fromEntries(fields));
}

/** As `buildCall`, for a function with a camel-case name, whose arguments are matched at once. */
export function buildExactCall(declaration: Declaration, all: readonly unknown[]): Expr {
  const given = ownArguments(all);
  const last = given.at(-1);
  const names = declaration.parameters.map(({ name }) => name);
  if (isOptions(last)) checkOptions(declaration.name, last, names);
  const isAllRows = declaration.name === 'count' && given[0] === '*';
  const call = {
    ...(buildCall(declaration, isAllRows ? given.with(0, undefined) : given).node as CallNode),
    exact: true,
  };
  matchArguments(declaration, call);
  return new Expr(call);
}
