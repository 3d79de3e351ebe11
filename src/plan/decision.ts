// Fuses a formula of IFs, logic and comparisons into one node, which assembly/kernels/decide.ts runs. Each comparison
// becomes a test of whether a weighted sum of shifted columns exceeds a margin, so that no sum, shift or boolean in
// the formula is ever a column, and a row goes through only the tests that can still change its outcome.
import { FLOAT } from '../data/data-type.js';
import type { Graph } from './graph.js';
import type { CheckedCall } from './lower.js';
import { scopedNode } from './masks.js';
import type { PlanNode, Term } from './node.js';

/** A multiple of a node's value, some rows back. */
interface Summand {
  readonly node: PlanNode;
  readonly lag: number;
  readonly weight: number;
}

/** Where a row goes next: the index of a test, or the complement of an outcome's number of steps. */
type Target = number;

interface Test {
  readonly sum: readonly Summand[];
  readonly ifTrue: Target;
  readonly ifFalse: Target;
}

/** A node's kernel, and how many rows back it reads its inputs. */
function stepOf(node: PlanNode): [kernel: string | undefined, lag: number] {
  if (node.kind === 'series' && node.kernel === 'shift' && node.window) return ['shift', node.window.rows - 1];
  return [node.kind === 'row' ? node.kernel : undefined, 0];
}

/** The tests of one formula. Each is added after those that it leads to, so the last is the first to run. */
class Tests {
  readonly list: Test[] = [];

  constructor(
    /** The nodes that are read as they are, whatever they are made of. */
    readonly given: ReadonlySet<PlanNode>,
    readonly stepsTo: (outcome: number) => number,
  ) {}

  /** Where rows go to get the value of a constant, or of an IF among constants. */
  choice(node: PlanNode): Target {
    if (node.kind === 'constant') return ~this.stepsTo(outcomesOf(node)[0]);
    const [condition, a, b] = node.inputs;
    const otherwise = this.choice(b);
    return this.#branch(condition, 0, this.choice(a), otherwise);
  }

  /** Where rows go to be divided by what a condition was `lag` rows back. */
  #branch(condition: PlanNode, lag: number, ifTrue: Target, ifFalse: Target): Target {
    if (condition.kind === 'constant') return condition.value ? ifTrue : ifFalse;
    const [kernel, back] = stepOf(condition);
    const [a, b] = condition.inputs;
    const exceeds = (x: PlanNode, y: PlanNode): Summand[] => [...this.#sum(x, lag, 1), ...this.#sum(y, lag, -1)];
    switch (kernel) {
      case 'shift':
        return this.#branch(a, lag + back, ifTrue, ifFalse);
      case 'not':
        return this.#branch(a, lag, ifFalse, ifTrue);
      case 'both':
        return this.#branch(a, lag, this.#branch(b, lag, ifTrue, ifFalse), ifFalse);
      case 'either':
        return this.#branch(a, lag, ifTrue, this.#branch(b, lag, ifTrue, ifFalse));
      case 'below':
        return this.list.push({ sum: exceeds(b, a), ifTrue, ifFalse }) - 1;
      case 'atMost':
        return this.list.push({ sum: exceeds(a, b), ifTrue: ifFalse, ifFalse: ifTrue }) - 1;
      default:
        throw new TypeError(`A decision cannot branch on ${condition.label}.`);
    }
  }

  #sum(node: PlanNode, lag: number, weight: number): Summand[] {
    const [kernel, back] = this.given.has(node) ? [] : stepOf(node);
    const [a, b] = node.inputs;
    if (kernel === 'shift') return this.#sum(a, lag + (back as number), weight);
    if (kernel === 'negate') return this.#sum(a, lag, -weight);
    if (kernel === 'plus') return [...this.#sum(a, lag, weight), ...this.#sum(b, lag, weight)];
    if (kernel === 'minus') return [...this.#sum(a, lag, weight), ...this.#sum(b, lag, -weight)];
    if (kernel === 'times' && a.kind === 'constant') return this.#sum(b, lag, weight * Number(a.value));
    return [{ node, lag, weight }];
  }
}

/**
 * The constants that an IF chooses among. The last is that of rows which meet no condition. A missing one comes only
 * from missing arguments, which leave no row a result.
 */
function outcomesOf(node: PlanNode): number[] {
  return node.kind === 'constant' ? [Number(node.value) || 0] : node.inputs.slice(1).flatMap(outcomesOf);
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

/**
 * The node for `_DECIDE(margin, choice)`, in the body of a function whose arguments are `given`. The choice is among a
 * few whole numbers, and takes values that differ by no more than `margin` as equal. That must be missing wherever one
 * of those values is, and so has the warm-up and the lookback of the whole.
 */
export function lowerDecision(graph: Graph, call: CheckedCall, given: Iterable<Term>): PlanNode {
  const [margin, choice] = call.args.map(({ node }) => node);
  const outcomes = outcomesOf(choice);
  const least = Math.min(...outcomes);
  const step = outcomes.map((outcome) => outcome - least).reduce(commonDivisor) || 1;
  const tests = new Tests(new Set(Array.from(given, ({ node }) => node)), (outcome) => (outcome - least) / step);
  const first = tests.choice(choice);
  // Constant arguments can settle conditions. A test of nothing then leads to wherever rows start.
  const nothing = { node: margin, lag: 0, weight: 0 };
  if (first !== tests.list.length - 1 || first < 0) {
    tests.list.push({ sum: [nothing, nothing], ifTrue: first, ifFalse: first });
  }

  const summands = tests.list.flatMap(({ sum }) => sum);
  const inputs = [...new Set([margin, ...summands.map(({ node }) => node)])];
  const encoded = tests.list.flatMap(({ sum, ifTrue, ifFalse }) => [
    ifTrue,
    ifFalse,
    sum.length,
    ...sum.flatMap(({ node, lag, weight }) => [inputs.indexOf(node), lag, weight]),
  ]);
  const rows = 1 + Math.max(0, ...summands.map(({ lag }) => lag));
  const operation = {
    kind: 'series',
    kernel: 'decide',
    args: [tests.list.length, tests.stepsTo(outcomes[outcomes.length - 1]), ...encoded],
    window: { rows, minPeriods: rows },
    gaps: 'keep',
    warmUp: 0,
    lookback: 0,
    small: true,
  } as const;
  const label = `${tests.list.length} tests of (${inputs.map(() => '#').join(', ')})`;
  const steps = scopedNode(graph, { operation, type: FLOAT, inputs, label }, call);
  const scale = [step, least].map((value) => graph.constant(value));
  return graph.node({ kind: 'row', kernel: 'timesPlus' }, FLOAT, [steps, ...scale], '# * # + #');
}
