import type { Declaration } from '../../expr/declaration.js';
import { FormulaError } from '../../expr/formula-error.js';
import { MAX_INITIAL_VALUES, MAX_STATES } from '../../expr/limits.js';
import type { CallNode, SyntaxNode } from '../../expr/syntax.js';
import { checkNumeric, checkSetting } from '../check.js';
import type { PlanNode } from '../node.js';
import type { Recurrence } from './lower.js';

/** A call of RECUR, with its arguments in the order of its parameters and the means to plan them. */
export interface RecurrenceCall extends Pick<Recurrence, 'skips' | 'scope'> {
  readonly declaration: Declaration;
  readonly syntax: CallNode;
  readonly values: readonly SyntaxNode[];
  readonly plan: (syntax: SyntaxNode) => PlanNode;
}

const itemsOf = (syntax: SyntaxNode): readonly SyntaxNode[] => (syntax.kind === 'list' ? syntax.items : [syntax]);

/** Plans and checks the arguments. Several states come as a list of steps, with a list of initial values for each. */
export function readRecurrence({ declaration, syntax, values, plan, skips, scope }: RecurrenceCall): Recurrence {
  const refuse = (problem: string, { span }: SyntaxNode): never => {
    throw new FormulaError('BAD_RECURRENCE', problem, span);
  };
  const argument = (index: number, syntax = values[index]) => ({
    parameter: declaration.parameters[index],
    syntax,
    node: plan(syntax),
  });
  const numeric = (syntax: SyntaxNode): PlanNode => {
    checkNumeric(declaration, argument(0, syntax));
    return plan(syntax);
  };
  const [result, exact] = [checkSetting(declaration, argument(2)) - 1, checkSetting(declaration, argument(3)) === 1];
  const steps = itemsOf(values[0]).map(numeric);
  const lists = (values[0].kind === 'list' ? itemsOf(values[1]) : [values[1]]).map(itemsOf);
  if (steps.length > MAX_STATES) refuse(`A recurrence can have at most ${MAX_STATES} states.`, syntax);
  if (lists.length !== steps.length) refuse(`${steps.length} steps need as many lists of initial values.`, values[1]);
  if (result >= steps.length) refuse(`There is no state ${result + 1}: the recurrence has ${steps.length}.`, syntax);
  const depth = lists.reduce((most, { length }) => Math.max(most, length), checkSetting(declaration, argument(4)));
  if (depth > MAX_INITIAL_VALUES || lists.some(({ length }) => length !== 1 && length !== depth)) {
    refuse(
      `Give from 1 to ${MAX_INITIAL_VALUES} initial values: for each state the same number, or just one.`,
      values[1],
    );
  }
  const initial = lists.map((items) => Array.from({ length: depth }, (_, row) => numeric(items[row] ?? items[0])));
  return { initial, steps, result, exact, skips, scope, span: syntax.span };
}
