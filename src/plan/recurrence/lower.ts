import { FLOAT } from '../../data/data-type.js';
import { FormulaError } from '../../expr/formula-error.js';
import { MAX_LOOPED } from '../../expr/limits.js';
import type { Span } from '../../expr/syntax.js';
import type { Graph } from '../graph.js';
import { maskOf, type SeriesScope, scopedNode } from '../masks.js';
import { nodesBeneath, type PlanNode } from '../node.js';
import { encode, type RecurrenceOutput, type System } from './encode.js';
import { Exact } from './exact.js';
import { linearForm } from './linear.js';

/** How many series a tile should have for the register machine, whose cost per instruction they share. */
const LANES = 32;
/** Enough rows for a step that keeps nine tenths of its state to forget where it started. */
const BURN_IN = 512;

/** A recurrence whose arguments have been planned. */
export interface Recurrence extends Pick<System, 'initial' | 'steps'> {
  /** Which state it gives. */
  readonly result: number;
  readonly exact: boolean;
  /** It runs over only the rows on which the inputs of its steps are present. */
  readonly skips: boolean;
  readonly scope: SeriesScope;
  readonly span: Span | undefined;
}

/** The steps beneath `roots` that depend on PREV, in an order in which they can run. */
function recursiveNodes(roots: readonly PlanNode[]): Set<PlanNode> {
  const found = new Set<PlanNode>();
  for (const node of nodesBeneath(roots)) {
    if (node.kind === 'previous' || node.inputs.some((input) => found.has(input))) found.add(node);
  }
  return found;
}

function check({ initial, steps, exact, span }: Recurrence, recursive: ReadonlySet<PlanNode>): void {
  const refuse = (problem: string): never => {
    throw new FormulaError('BAD_RECURRENCE', problem, span);
  };
  if (recursive.size > MAX_LOOPED) refuse(`At most ${MAX_LOOPED} operations of a recurrence can depend on PREV.`);
  if (recursiveNodes(initial.flat()).size > 0) refuse('An initial value cannot use PREV.');
  const isInexact = (node: PlanNode): boolean =>
    node.kind === 'constant' && !Number.isSafeInteger(node.value) && !Number.isNaN(node.value);
  const inexact =
    exact && [...initial.flat(), ...steps, ...[...recursive].flatMap(({ inputs }) => inputs)].find(isInexact);
  if (inexact) refuse(`A bigint recurrence takes whole numbers below 2^53, and ${inexact.label} is not one.`);
  for (const node of recursive) {
    if (node.kind !== 'previous' && node.kind !== 'row') {
      refuse(
        `PREV cannot go into ${node.label.replaceAll('#', '…')}, which reads other rows. A step works row by row.`,
      );
    }
    if (node.kind !== 'previous') continue;
    if (node.state >= steps.length) refuse(`There is no state ${node.state + 1}: the recurrence has ${steps.length}.`);
    if (node.lag > initial[0].length) {
      refuse(`PREV(${node.lag}) needs ${node.lag} initial values, but there are only ${initial[0].length}.`);
    }
  }
}

/** The step that gives a recurrence's result and, for one on integers, the step that gives that result's low bits. */
export function lowerRecurrence(graph: Graph, recurrence: Recurrence): [result: PlanNode, low?: PlanNode] {
  const { initial, result } = recurrence;
  const recursive = recursiveNodes(recurrence.steps);
  check(recurrence, recursive);
  const read = [...recurrence.steps, ...[...recursive].flatMap(({ inputs }) => inputs)].filter(
    (node) => !recursive.has(node),
  );
  const mask = recurrence.skips ? maskOf(graph, read, recurrence.scope.mask) : recurrence.scope.mask;
  // A missing result moves each state's earlier values.
  const weight = [...recursive].reduce(
    (sum, node) => sum + ((node.kind === 'row' && node.weight) || 1),
    initial.flat().length,
  );
  const nodeFor = (output: RecurrenceOutput, loop: Pick<System, 'steps' | 'looped' | 'terms'>): PlanNode => {
    const { inputs, args } = encode({ ...loop, initial, output });
    const call = {
      args,
      result,
      weight,
      state: 1 + initial.flat().length,
      warmUp: 0,
      lookback: Infinity,
      gaps: 'keep',
    } as const;
    const label = `${loop.terms ? 'linear ' : ''}RECUR over (${inputs.map(() => '#').join(', ')})`;
    // A guess at the state of a recurrence on integers could overflow where the true one does not.
    const shape = loop.terms ? { lanes: 2 } : { lanes: LANES, burnIn: output === 'double' ? BURN_IN : 0 };
    const operation = { kind: 'series', kernel: 'recur', ...call, ...shape } as const;
    return scopedNode(graph, { operation, type: FLOAT, inputs, label }, { ...recurrence.scope, mask });
  };

  if (recurrence.exact) {
    const exact = new Exact(graph, recursive, recurrence.span);
    const loop = { steps: recurrence.steps.map((node) => exact.integer(node)), looped: [...exact.looped] };
    return [nodeFor('nearest', loop), nodeFor('low', loop)];
  }
  const [steps, looped] = [recurrence.steps, [...recursive]];
  const linear = steps.length === 1 && linearForm(graph, steps[0], looped);
  return [nodeFor('double', linear ? { steps: [linear[1]], terms: linear[0], looped } : { steps, looped })];
}
