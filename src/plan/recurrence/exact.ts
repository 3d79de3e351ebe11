import { BIGINT, BOOLEAN, FLOAT } from '../../data/data-type.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { Span } from '../../expr/syntax.js';
import type { Graph } from '../graph.js';
import type { Step } from '../node.js';

const ARITHMETIC: Readonly<Record<string, string>> = {
  plus: 'integerPlus',
  minus: 'integerMinus',
  times: 'integerTimes',
  divide: 'integerQuotient',
  remainder: 'integerRemainder',
  least: 'integerLeast',
  greatest: 'integerGreatest',
  coalesce: 'integerCoalesce',
};
const COMPARISONS = ['equal', 'unequal', 'below', 'atMost'];
const LOGIC = ['both', 'either', 'not', 'isNull'];

/** Rewrites steps to work on 64-bit integers. Conditions stay doubles. */
export class Exact {
  /** The rewritten steps that the register machine runs. */
  readonly looped = new Set<Step>();
  readonly #graph: Graph;
  readonly #recursive: ReadonlySet<Step>;
  readonly #span: Span | undefined;
  readonly #done = new Map<Step, Step>();

  constructor(graph: Graph, recursive: ReadonlySet<Step>, span: Span | undefined) {
    this.#graph = graph;
    this.#recursive = recursive;
    this.#span = span;
  }

  /** A double as an integer. One that is not whole, or may have been rounded, becomes an overflow. */
  #entered(step: Step): Step {
    return step.kind === 'constant' ? this.#graph.constant(step.value, BIGINT) : this.#run('integerFromWhole', [step]);
  }

  /** The step's value as an integer. */
  integer(step: Step): Step {
    if (!this.#done.has(step)) this.#done.set(step, this.#rewritten(step));
    return this.#done.get(step) as Step;
  }

  #rewritten(step: Step): Step {
    if (step.kind === 'previous') return step;
    const kernel = step.kind === 'row' ? step.kernel : '';
    const [a, b, c] = step.inputs;
    const negated = (): Step => this.#run('integerMinus', [this.#graph.constant(0, BIGINT), this.integer(a)]);
    if (kernel in ARITHMETIC) return this.#run(ARITHMETIC[kernel], [this.integer(a), this.integer(b)]);
    if (kernel === 'negate') return negated();
    if (kernel === 'absolute') return this.#run('integerGreatest', [this.integer(a), negated()]);
    if (kernel === 'ifElse') return this.#run('integerIfElse', [this.#condition(a), this.integer(b), this.integer(c)]);
    if (!this.#recursive.has(step)) return this.#entered(step);
    if (COMPARISONS.includes(kernel) || LOGIC.includes(kernel))
      return this.#run('integerFromWhole', [this.#condition(step)]);
    const allowed = '+, -, *, /, %, comparisons, conditions, ABS, LEAST, GREATEST and COALESCE';
    const problem = `${step.label.replaceAll('#', '…')} is not exact. A bigint recurrence can use PREV with ${allowed}.`;
    throw new FormulaError('TYPE_MISMATCH', problem, this.#span);
  }

  #condition(step: Step): Step {
    if (!this.#recursive.has(step)) return step;
    const kernel = step.kind === 'row' ? step.kernel : '';
    if (LOGIC.includes(kernel))
      return this.#run(
        kernel,
        step.inputs.map((input) => this.#condition(input)),
        BOOLEAN,
      );
    if (!COMPARISONS.includes(kernel)) return this.#run('integerToFloat', [this.integer(step)], FLOAT);
    const order = this.#run(
      'integerCompare',
      step.inputs.map((input) => this.integer(input)),
      FLOAT,
    );
    return this.#run(kernel, [order, this.#graph.constant(0)], BOOLEAN);
  }

  #run(kernel: string, inputs: readonly Step[], type = BIGINT): Step {
    const step = this.#graph.step({ kind: 'row', kernel }, type, inputs, kernel);
    this.looped.add(step);
    return step;
  }
}
