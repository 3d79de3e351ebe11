import { checkArity } from '../errors/arity.js';
import { checkOptions } from '../errors/options.js';
import { suggest } from '../errors/suggest.js';
import type { CallOptions, Input } from './builder.js';
import { col, Expr, expr, type Formula, lit } from './expr.js';
import { FormulaError } from './formula-error.js';
import { type CallNode, callNode, mapChildren, type SyntaxNode } from './syntax.js';

/** An initial value: a number, or a formula that is evaluated on its row. */
export type Initial = Formula | number | bigint | null;

/** One state of a recurrence. */
export interface State<Name extends string = string> {
  /** Its values on the first rows. A lone value serves for as many rows as the other states' lists have. */
  readonly initial: Initial | readonly Initial[];
  /**
   * Its value on every later row. `PREV(name, k)` is any state's value k rows back, and a state's name alone is its
   * value on this row. In a callback those two are `prev(name, k)` and `col(name)`.
   */
  readonly step: Formula | ((prev: (name: Name, k?: number) => Expr) => Formula);
}

/** The options of `recurrence` and `RECUR`. */
export interface RecurrenceOptions extends Pick<CallOptions, 'gaps' | 'reset'> {
  /** With 'bigint' the values are exact 64-bit integers, and an overflow is an error. */
  readonly type?: 'float' | 'bigint';
}

const list = (items: readonly SyntaxNode[]): SyntaxNode => ({ kind: 'list', items });
const isCallOf = (node: CallNode, name: string): boolean => node.name.toUpperCase() === name;

/** The steps with each name of a state resolved: in PREV to its number, and elsewhere to that state's own step. */
function resolved(names: readonly string[], steps: readonly SyntaxNode[]): SyntaxNode[] {
  const done = steps.map(() => new Map<SyntaxNode, SyntaxNode>());
  const open: string[] = [];
  const stepOf = (state: number): SyntaxNode => {
    const name = names[state];
    if (open.includes(name)) {
      const path = [...open.slice(open.indexOf(name)), name].join(' → ');
      throw new FormulaError('CYCLE', `A state needs its own value on the same row: ${path}. Use PREV(${name}).`);
    }
    open.push(name);
    const step = rewritten(steps[state], state);
    open.pop();
    return step;
  };
  const previous = (call: CallNode, own: number): SyntaxNode => {
    const [first, ...rest] = call.args;
    const stated = (state: number, args: readonly SyntaxNode[]): SyntaxNode => ({
      ...call,
      args,
      named: [...call.named, ['state', lit(state + 1).node]],
    });
    if (first?.kind !== 'name') return stated(own, call.args);
    if (names.includes(first.name)) return stated(names.indexOf(first.name), rest);
    throw new FormulaError(
      'BAD_RECURRENCE',
      `There is no state ${first.name}. ${suggest(first.name, names)}`,
      first.span,
    );
  };
  const rewritten = (node: SyntaxNode, own: number): SyntaxNode => {
    if (node.kind === 'name' && names.includes(node.name)) return stepOf(names.indexOf(node.name));
    if (node.kind !== 'call' || isCallOf(node, 'RECUR')) return node;
    if (isCallOf(node, 'PREV')) return previous(node, own);
    const result = done[own].get(node) ?? mapChildren(node, (child) => rewritten(child, own));
    done[own].set(node, result);
    return result;
  };
  return steps.map((_, state) => stepOf(state));
}

function recurCall(step: SyntaxNode, initial: SyntaxNode, named: Record<string, Input | undefined>): Expr {
  const given = Object.entries(named).flatMap(([key, value]) =>
    value === undefined
      ? []
      : [[key, (key === 'reset' && typeof value === 'string' ? expr(value) : lit(value)).node] as const],
  );
  return new Expr({ ...callNode('RECUR', [step, initial]), named: given });
}

function initialList(initial: State['initial']): SyntaxNode {
  return list([initial].flat().map((value) => (typeof value === 'string' ? expr(value) : lit(value)).node));
}

/** `PREV(k = 1)`: within the step of `RECUR`, the recurrence's own result k rows back. */
export function PREV(k: number | Expr = 1): Expr {
  checkArity('PREV', arguments, 1);
  return new Expr(callNode('PREV', [lit(k).node]));
}

/** `RECUR(step, initial)`: each id's first rows take the initial values, and every later row is `step`. */
export function RECUR(step: Formula, initial: State['initial'], options: RecurrenceOptions = {}): Expr {
  checkArity('RECUR', arguments, 3);
  checkOptions('RECUR', options, ['type', 'gaps', 'reset']);
  return recurCall(expr(step).node, initialList(initial), { ...options });
}

/** Columns that are defined by their own and each other's earlier values. Gives an expression for each. */
export function recurrence<Name extends string>(
  states: { readonly [N in Name]: State<NoInfer<Name>> },
  options: RecurrenceOptions = {},
): Record<Name, Expr> {
  checkArity('recurrence', arguments, 2);
  checkOptions('recurrence', options, ['type', 'gaps', 'reset']);
  const names = Object.keys(states ?? {}) as Name[];
  if (names.length === 0) {
    throw new FormulaError('BAD_RECURRENCE', 'A recurrence needs at least one state: { name: { initial, step } }.');
  }
  for (const name of names) {
    checkOptions(`the state ${name}`, states[name], ['initial', 'step']);
    const absent = (['initial', 'step'] as const).find((key) => states[name][key] === undefined);
    if (absent) throw new FormulaError('BAD_RECURRENCE', `The state ${name} has no ${absent}.`);
  }
  const prev = (name: Name, k = 1): Expr => new Expr(callNode('PREV', [col(name).node, lit(k).node]));
  const written = names
    .map((name) => states[name].step)
    .map((step) => expr(typeof step === 'function' ? step(prev) : step).node);
  const [steps, initial] = [
    list(resolved(names, written)),
    list(names.map((name) => initialList(states[name].initial))),
  ];
  const calls = names.map((name, index) => [name, recurCall(steps, initial, { state: index + 1, ...options })]);
  return Object.fromEntries(calls);
}
