import { FLOAT } from '../../data/data-type.js';
import { FormulaError } from '../../expr/formula-error.js';
import { MAX_LOOPED } from '../../expr/limits.js';
import type { Span } from '../../expr/syntax.js';
import type { Graph } from '../graph.js';
import { type Step, stepsOf } from '../node.js';
import { encode, type Output, type System } from './encode.js';
import { Exact } from './exact.js';
import { linearForm } from './linear.js';

/** How many series a tile should have for the register machine, whose cost per instruction they share. */
const LANES = 32;

/** A recurrence whose arguments have been planned. */
export interface Recurrence extends Pick<System, 'initial' | 'steps' | 'result'> {
  readonly exact: boolean;
  /** Steps that the formula names, and whose insides are therefore none of the recurrence's business. */
  readonly named: ReadonlySet<Step>;
  readonly span: Span | undefined;
}

/** The steps beneath `roots` that depend on PREV, in an order in which they can run. */
function recursiveSteps(roots: readonly Step[]): Set<Step> {
  const found = new Set<Step>();
  for (const step of stepsOf(roots)) {
    if (step.kind === 'previous' || step.inputs.some((input) => found.has(input))) found.add(step);
  }
  return found;
}

function check({ initial, steps, exact, span }: Recurrence, recursive: ReadonlySet<Step>): void {
  const refuse = (problem: string): never => {
    throw new FormulaError('BAD_RECURRENCE', problem, span);
  };
  if (recursive.size > MAX_LOOPED) refuse(`At most ${MAX_LOOPED} operations of a recurrence can depend on PREV.`);
  if (recursiveSteps(initial.flat()).size > 0) refuse('An initial value cannot use PREV.');
  const isInexact = (step: Step): boolean =>
    step.kind === 'constant' && !Number.isSafeInteger(step.value) && !Number.isNaN(step.value);
  const inexact =
    exact && [...initial.flat(), ...steps, ...[...recursive].flatMap(({ inputs }) => inputs)].find(isInexact);
  if (inexact) refuse(`A bigint recurrence takes whole numbers below 2^53, and ${inexact.label} is not one.`);
  for (const step of recursive) {
    if (step.kind !== 'previous' && step.kind !== 'row') {
      refuse(
        `PREV cannot go into ${step.label.replaceAll('#', '…')}, which reads other rows. A step works row by row.`,
      );
    }
    if (step.kind !== 'previous') continue;
    if (step.state >= steps.length) refuse(`There is no state ${step.state + 1}: the recurrence has ${steps.length}.`);
    if (step.lag > initial[0].length) {
      refuse(`PREV(${step.lag}) needs ${step.lag} initial values, but there are only ${initial[0].length}.`);
    }
  }
}

/** What the recurrence reads, in the sense of the rule about gaps. COALESCE and ISNULL answer for their own inputs. */
function guardsOf({ initial, steps, named }: Recurrence, recursive: ReadonlySet<Step>): Step[] {
  const isRead = (step: Step): boolean =>
    !recursive.has(step) && (step.kind !== 'row' || step.starts !== undefined || named.has(step));
  return stepsOf([...steps, ...initial.flat()], isRead).filter((step) => isRead(step) && step.kind !== 'constant');
}

/** The step that gives a recurrence's result and, for one on integers, the step that gives that result's low bits. */
export function lowerRecurrence(graph: Graph, recurrence: Recurrence): [result: Step, low?: Step] {
  const { initial, result } = recurrence;
  const recursive = recursiveSteps(recurrence.steps);
  check(recurrence, recursive);
  const guards = guardsOf(recurrence, recursive);
  const stepFor = (output: Output, loop: Pick<System, 'steps' | 'looped' | 'terms'>): Step => {
    const { inputs, args } = encode({ ...loop, initial, guards, result, output });
    const call = { args, state: 1 + initial.flat().length, warmUp: 0, lookback: Infinity, seesGaps: true };
    const label = `${loop.terms ? 'linear ' : ''}RECUR over (${inputs.map(() => '#').join(', ')})`;
    return graph.step(
      { kind: 'series', kernel: 'recur', ...call, lanes: loop.terms ? 2 : LANES },
      FLOAT,
      inputs,
      label,
    );
  };

  if (recurrence.exact) {
    const exact = new Exact(graph, recursive, recurrence.span);
    const loop = { steps: recurrence.steps.map((step) => exact.integer(step)), looped: [...exact.looped] };
    return [stepFor('nearest', loop), stepFor('low', loop)];
  }
  const [steps, looped] = [recurrence.steps, [...recursive]];
  const linear = steps.length === 1 && linearForm(graph, steps[0], looped);
  return [stepFor('double', linear ? { steps: [linear[1]], terms: linear[0], looped } : { steps, looped })];
}
