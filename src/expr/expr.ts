import type { Value } from '../data/data-type.js';
import { deepFreeze } from '../data/freeze.js';
import { checkArity, limitArguments } from '../errors/arity.js';
import { checkOptions } from '../errors/options.js';
import { FormulaError } from './formula-error.js';
import { parse } from './parse.js';
import { print } from './print.js';
import { callNode, isExactCall, type SyntaxNode } from './syntax.js';
import type { Arithmetic, CellOf, ColumnsOf, Like, TypeName, Unchecked, ValueOf } from './typing.js';

/** A formula, as text or as built in TypeScript. */
export type Formula = string | Expr;

/** What an operator's method takes. A string here is a value, not a column. */
export type Operand = Expr | Value;

/** Where missing values go in an order, if not first when ascending and last when descending. */
export interface OrderOptions {
  readonly nulls?: 'first' | 'last';
}

/** A call of exactly this built-in function or clause. */
export function exactCall<T, C extends string>(name: string, ...args: readonly Operand[]): Expr<T, C> {
  const nodes = args.map((arg) => lit(arg).node);
  return new Expr({ ...callNode(name, nodes), exact: true });
}

/**
 * A formula built in TypeScript. It never changes: each method gives a new one. For the compiler alone, `T` is the type
 * of its cells, `C` the columns that it reads, and `N` the name that it gives a column.
 */
export class Expr<T = unknown, C extends string = Unchecked, N extends string = string> {
  readonly node: SyntaxNode;
  declare readonly types?: { readonly cell: T; readonly columns: C; readonly name: N };

  constructor(node: SyntaxNode) {
    this.node = deepFreeze(node);
  }

  #apply<U, D extends string>(operator: string, ...others: Operand[]): Expr<U, D> {
    return new Expr(callNode(operator, [this.node, ...others.map((other) => lit(other).node)]));
  }

  /** `this + other` */
  add<O extends Operand>(other: O): Expr<Arithmetic<T | ValueOf<O>>, C | ColumnsOf<O>> {
    return this.#apply('+', other);
  }

  /** `this - other` */
  sub<O extends Operand>(other: O): Expr<Arithmetic<T | ValueOf<O>>, C | ColumnsOf<O>> {
    return this.#apply('-', other);
  }

  /** `this * other` */
  mul<O extends Operand>(other: O): Expr<Arithmetic<T | ValueOf<O>>, C | ColumnsOf<O>> {
    return this.#apply('*', other);
  }

  /** `this / other` */
  div<O extends Operand>(other: O): Expr<number, C | ColumnsOf<O>> {
    return this.#apply('/', other);
  }

  /** `this % other` */
  mod<O extends Operand>(other: O): Expr<Arithmetic<T | ValueOf<O>>, C | ColumnsOf<O>> {
    return this.#apply('%', other);
  }

  /** `this ^ other` */
  pow<O extends Operand>(other: O): Expr<number, C | ColumnsOf<O>> {
    return this.#apply('^', other);
  }

  /** `this == other` */
  eq<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('==', other);
  }

  /** `this != other` */
  ne<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('!=', other);
  }

  /** `this < other` */
  lt<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('<', other);
  }

  /** `this <= other` */
  le<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('<=', other);
  }

  /** `this > other` */
  gt<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('>', other);
  }

  /** `this >= other` */
  ge<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('>=', other);
  }

  /** `this && other` */
  and<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('&&', other);
  }

  /** `this || other` */
  or<O extends Operand>(other: O): Expr<boolean, C | ColumnsOf<O>> {
    return this.#apply('||', other);
  }

  /** `-this` */
  neg(): Expr<Arithmetic<T>, C> {
    return this.#apply('unary-');
  }

  /** `!this` */
  not(): Expr<boolean, C> {
    return this.#apply('!');
  }

  /** Whether the value is missing. */
  isNull(): Expr<boolean, C> {
    return this.#apply('ISNULL');
  }

  /** Whether the value is there. */
  isNotNull(): Expr<boolean, C> {
    return this.isNull().not();
  }

  /** `low <= this && this <= high` */
  between<L extends Operand, H extends Operand>(low: L, high: H): Expr<boolean, C | ColumnsOf<L | H>> {
    return this.ge(low).#apply('&&', this.le(high));
  }

  /** Whether the value is one of these. */
  isIn(values: Iterable<Value>): Expr<boolean, C> {
    if (typeof values !== 'object' || !values?.[Symbol.iterator]) {
      throw new FormulaError('BAD_ARGUMENT', "isIn takes an array of values: isIn(['IBM', 'VOD']).");
    }
    return exactCall('isIn', this, new Expr({ kind: 'list', items: Array.from(values, (value) => lit(value).node) }));
  }

  /** Whether the text has this part. */
  contains(part: string): Expr<boolean, C> {
    return exactCall('contains', this, part);
  }

  /** Whether the text begins with this. */
  startsWith(prefix: string): Expr<boolean, C> {
    return exactCall('startsWith', this, prefix);
  }

  /** Whether the text ends with this. */
  endsWith(suffix: string): Expr<boolean, C> {
    return exactCall('endsWith', this, suffix);
  }

  /** SQL's LIKE: `%` stands for any text, `_` for one character, and a backslash escapes them. */
  like(pattern: string): Expr<boolean, C> {
    return exactCall('like', this, pattern);
  }

  /** Whether a regular expression, in RE2's syntax, matches anywhere in the text. */
  rlike(pattern: string): Expr<boolean, C> {
    return exactCall('rlike', this, pattern);
  }

  /** The value as another type. One that cannot be converted is an error. */
  cast<K extends TypeName>(type: K): Expr<CellOf<K>, C, N> {
    return exactCall('cast', this, type) as never;
  }

  /** As `cast`, but a value that cannot be converted is missing. */
  tryCast<K extends TypeName>(type: K): Expr<CellOf<K>, C, N> {
    return exactCall('tryCast', this, type) as never;
  }

  /** On a DataFrame, a window function, an aggregate or a formula, computed over a window. */
  over<W extends string>(window: { readonly node: SyntaxNode; readonly columns?: W }): Expr<T, C | W> {
    if (!window?.node || !isExactCall(window.node, 'window')) {
      throw new FormulaError('BAD_WINDOW', "over takes a window, such as Window.partitionBy('id').orderBy('date').");
    }
    return exactCall('over', this, new Expr(window.node));
  }

  /** The same values, with a name for their column in `select` or `agg`. */
  as<K extends string>(name: K): Expr<T, C, K> {
    return exactCall('as', this, name) as never;
  }

  /** An ascending key for `orderBy`. */
  asc(options: OrderOptions = {}): Expr<T, C> {
    checkOptions('asc', options, ['nulls']);
    return exactCall('asc', this, options.nulls ?? 'first');
  }

  /** A descending key for `orderBy`. */
  desc(options: OrderOptions = {}): Expr<T, C> {
    checkOptions('desc', options, ['nulls']);
    return exactCall('desc', this, options.nulls ?? 'last');
  }

  /** The formula as text. */
  toString(): string {
    return print(this.node);
  }

  static {
    limitArguments(Expr.prototype, { asc: 1, desc: 1 });
  }
}

/** A column, by name. */
export function col<K extends string>(name: K): Expr<Like<K>, string extends K ? never : K, K> {
  checkArity('col', arguments, 1);
  if (typeof name !== 'string') throw new FormulaError('BAD_ARGUMENT', `A column's name is text, not ${typeof name}.`);
  return new Expr({ kind: 'name', name });
}

/** A constant. An expression is returned as it is. */
export function lit<O extends Operand>(value: O): Expr<ValueOf<O>, ColumnsOf<O>>;
export function lit(value: Operand): Expr {
  checkArity('lit', arguments, 1);
  if (value instanceof Expr) return value;
  if (value === null || value instanceof Date || ['number', 'bigint', 'string', 'boolean'].includes(typeof value)) {
    return new Expr({ kind: 'literal', value: value instanceof Date ? new Date(value) : value });
  }
  throw new FormulaError('BAD_ARGUMENT', `Expected an expression or a value, but got ${typeof value}.`);
}

/** A formula from its text. */
export function expr(formula: string): Expr<unknown, never>;
export function expr(formula: Formula): Expr;
export function expr(formula: Formula): Expr {
  checkArity('expr', arguments, 1);
  if (formula instanceof Expr) return formula;
  if (typeof formula === 'string') return new Expr(parse(formula));
  throw new FormulaError('BAD_ARGUMENT', `A formula is text or an expression, but this is ${typeof formula}.`);
}
