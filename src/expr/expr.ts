import type { Value } from '../column/data-type.js';
import { FormulaError } from './formula-error.js';
import { callNode, type Node } from './node.js';
import { parse } from './parse.js';
import { print } from './print.js';

/** A formula, as text or as built in TypeScript. */
export type Formula = string | Expr;

/** What an operator's method takes. A string here is a value, not a column. */
export type Operand = Expr | Value;

/** A formula built in TypeScript. It never changes: each method gives a new one. */
export class Expr {
  readonly node: Node;

  constructor(node: Node) {
    this.node = node;
  }

  #apply(operator: string, ...others: Operand[]): Expr {
    return new Expr(callNode(operator, [this.node, ...others.map((other) => lit(other).node)]));
  }

  /** `this + other` */
  add(other: Operand): Expr {
    return this.#apply('+', other);
  }

  /** `this - other` */
  sub(other: Operand): Expr {
    return this.#apply('-', other);
  }

  /** `this * other` */
  mul(other: Operand): Expr {
    return this.#apply('*', other);
  }

  /** `this / other` */
  div(other: Operand): Expr {
    return this.#apply('/', other);
  }

  /** `this % other` */
  mod(other: Operand): Expr {
    return this.#apply('%', other);
  }

  /** `this ^ other` */
  pow(other: Operand): Expr {
    return this.#apply('^', other);
  }

  /** `this == other` */
  eq(other: Operand): Expr {
    return this.#apply('==', other);
  }

  /** `this != other` */
  ne(other: Operand): Expr {
    return this.#apply('!=', other);
  }

  /** `this < other` */
  lt(other: Operand): Expr {
    return this.#apply('<', other);
  }

  /** `this <= other` */
  le(other: Operand): Expr {
    return this.#apply('<=', other);
  }

  /** `this > other` */
  gt(other: Operand): Expr {
    return this.#apply('>', other);
  }

  /** `this >= other` */
  ge(other: Operand): Expr {
    return this.#apply('>=', other);
  }

  /** `this && other` */
  and(other: Operand): Expr {
    return this.#apply('&&', other);
  }

  /** `this || other` */
  or(other: Operand): Expr {
    return this.#apply('||', other);
  }

  /** `-this` */
  neg(): Expr {
    return this.#apply('unary-');
  }

  /** `!this` */
  not(): Expr {
    return this.#apply('!');
  }

  /** The formula as text. */
  toString(): string {
    return print(this.node);
  }
}

/** A column, by name. */
export function col(name: string): Expr {
  return new Expr({ kind: 'name', name });
}

/** A constant. An expression is returned as it is. */
export function lit(value: Operand): Expr {
  if (value instanceof Expr) return value;
  if (value === null || value instanceof Date || ['number', 'bigint', 'string', 'boolean'].includes(typeof value)) {
    return new Expr({ kind: 'literal', value });
  }
  throw new FormulaError('BAD_ARGUMENT', `Expected an expression or a value, but got ${typeof value}.`);
}

/** A formula from its text. */
export function expr(formula: Formula): Expr {
  if (formula instanceof Expr) return formula;
  if (typeof formula === 'string') return new Expr(parse(formula));
  throw new FormulaError('BAD_ARGUMENT', `A formula is text or an expression, but this is ${typeof formula}.`);
}
