import { type DataType, isNumeric, isTemporal, typeName, type Value } from '../../../data/data-type.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { print, printValue } from '../../../expr/print.js';
import { type CallNode, FRAME_ONLY, mapChildren, type SyntaxNode } from '../../../expr/syntax.js';
import type { Bound } from '../../../ops/bound.js';
import type { Binder } from './binder.js';

/** The operators that compare two cells. */
export const COMPARISONS: readonly string[] = ['==', '!=', '<', '<=', '>', '>='];

const SORTS = {
  'a number': (type: DataType) => isNumeric(type) || type.kind === 'boolean',
  'a time': isTemporal,
  'a time or text': (type: DataType) => isTemporal(type) || type.kind === 'string',
  text: (type: DataType) => type.kind === 'string',
};

/** The name of a call that only a DataFrame knows, without its mark. */
export function frameName(node: SyntaxNode): string | undefined {
  return node.kind === 'call' && node.name.startsWith(FRAME_ONLY) ? node.name.slice(1) : undefined;
}

/** The value of a constant, or undefined for anything else. Digits that a double would round give a bigint. */
export function constantOf(node: SyntaxNode | undefined): Value | undefined {
  if (node?.kind === 'call' && node.name === 'unary-') {
    const value = constantOf(node.args[0]);
    return typeof value === 'number' || typeof value === 'bigint' ? -value : undefined;
  }
  if (node?.kind !== 'literal') return undefined;
  const digits = node.span?.text.slice(node.span.start, node.span.end) ?? '';
  const isLong = /^\d{16,19}$/.test(digits) && !Number.isSafeInteger(node.value) && BigInt(digits) < 2n ** 63n;
  return isLong ? BigInt(digits) : Number.isNaN(node.value) ? null : node.value;
}

/** A call of one of the DataFrame's own functions, with checked access to its arguments. */
export class Call {
  readonly name: string;

  constructor(
    readonly node: CallNode,
    readonly binder: Binder,
  ) {
    this.name = frameName(node) ?? node.name;
  }

  refuse(code: string, problem: string): never {
    throw new FormulaError(code, `${this.name} ${problem}`, this.node.span);
  }

  /** An argument with a value in each row. */
  input(index: number, sort?: keyof typeof SORTS): Bound {
    const node = this.node.args[index] ?? this.refuse('BAD_ARGUMENT', 'needs more arguments.');
    const bound = this.binder.bind(node);
    if (!sort || SORTS[sort](bound.type)) return bound;
    return this.refuse('TYPE_MISMATCH', `needs ${sort}, but ${textOf(node)} is ${typeName(bound.type)}.`);
  }

  /** The arguments from `first` on, each with a value in each row. */
  inputsFrom(first: number): Bound[] {
    return this.node.args.slice(first).map((node) => this.binder.bind(node));
  }

  /** A constant argument. It is undefined if it was left out. */
  constant(index: number): Value | undefined {
    const node = this.node.args[index];
    const value = constantOf(node);
    return node && value === undefined ? this.refuse('BAD_ARGUMENT', `needs a constant, not ${textOf(node)}.`) : value;
  }

  /** A constant argument that is text. */
  text(index: number): string {
    const value = this.constant(index) ?? null;
    return typeof value === 'string' ? value : this.refuse('BAD_ARGUMENT', `needs text, not ${printValue(value)}.`);
  }

  /** A constant argument that is a whole number. */
  whole(index: number, least = -(2 ** 31) + 1): number {
    const value = this.constant(index) ?? null;
    if (typeof value === 'number' && Number.isInteger(value) && value >= least && value < 2 ** 31) return value;
    return this.refuse(
      'BAD_ARGUMENT',
      `needs a whole number from ${least} to ${2 ** 31 - 1}, not ${printValue(value)}.`,
    );
  }
}

/** Checks a call and gives the means to compute it. */
export type Native = (call: Call) => Bound;

const MOST_PARTS = 200;

/** An expression as text, for names and messages. A tree built in a loop can be endless in print, so it is cut short. */
export function textOf(root: SyntaxNode): string {
  let parts = 0;
  const cut = (node: SyntaxNode): SyntaxNode => {
    if (++parts > MOST_PARTS) return { kind: 'name', name: '…' };
    return mapChildren(node.kind === 'list' ? { ...node, items: node.items.slice(0, MOST_PARTS) } : node, cut);
  };
  return print(cut(root));
}
