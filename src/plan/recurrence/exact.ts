import { BIGINT, BOOLEAN, FLOAT } from '../../data/data-type.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { Span } from '../../expr/syntax.js';
import type { RowKernel } from '../../generated/bindings.js';
import type { Graph } from '../graph.js';
import type { PlanNode } from '../node.js';

const ARITHMETIC: Partial<Record<RowKernel, RowKernel>> = {
  plus: 'integerPlus',
  minus: 'integerMinus',
  times: 'integerTimes',
  divide: 'integerQuotient',
  remainder: 'integerRemainder',
  least: 'integerLeast',
  greatest: 'integerGreatest',
  coalesce: 'integerCoalesce',
};
const COMPARISONS: readonly RowKernel[] = ['equal', 'unequal', 'below', 'atMost'];
const LOGIC: readonly RowKernel[] = ['both', 'either', 'not', 'isNull', 'isNumber'];

/** Rewrites steps to work on 64-bit integers. Conditions stay doubles. */
export class Exact {
  /** The rewritten steps that the register machine runs. */
  readonly looped = new Set<PlanNode>();
  readonly #graph: Graph;
  readonly #recursive: ReadonlySet<PlanNode>;
  readonly #span: Span | undefined;
  readonly #done = new Map<PlanNode, PlanNode>();

  constructor(graph: Graph, recursive: ReadonlySet<PlanNode>, span: Span | undefined) {
    this.#graph = graph;
    this.#recursive = recursive;
    this.#span = span;
  }

  /** A double as an integer. One that is not whole, or may have been rounded, becomes an overflow. */
  #entered(node: PlanNode): PlanNode {
    return node.kind === 'constant' ? this.#graph.constant(node.value, BIGINT) : this.#run('integerFromWhole', [node]);
  }

  /** The step's value as an integer. */
  integer(node: PlanNode): PlanNode {
    if (!this.#done.has(node)) this.#done.set(node, this.#rewritten(node));
    return this.#done.get(node) as PlanNode;
  }

  #rewritten(node: PlanNode): PlanNode {
    if (node.kind === 'previous') return node;
    const kernel = node.kind === 'row' ? node.kernel : 'copy';
    const [a, b, c] = node.inputs;
    const negated = (): PlanNode => this.#run('integerMinus', [this.#graph.constant(0, BIGINT), this.integer(a)]);
    const arithmetic = ARITHMETIC[kernel];
    if (arithmetic) return this.#run(arithmetic, [this.integer(a), this.integer(b)]);
    if (kernel === 'negate') return negated();
    if (kernel === 'absolute') return this.#run('integerGreatest', [this.integer(a), negated()]);
    if (kernel === 'ifElse') return this.#run('integerIfElse', [this.#condition(a), this.integer(b), this.integer(c)]);
    if (!this.#recursive.has(node)) return this.#entered(node);
    if (COMPARISONS.includes(kernel) || LOGIC.includes(kernel))
      return this.#run('integerFromWhole', [this.#condition(node)]);
    const allowed = '+, -, *, /, %, comparisons, conditions, ABS, LEAST, GREATEST and COALESCE';
    const problem = `${node.label.replaceAll('#', '…')} is not exact. A bigint recurrence can use PREV with ${allowed}.`;
    throw new FormulaError('TYPE_MISMATCH', problem, this.#span);
  }

  #condition(node: PlanNode): PlanNode {
    if (!this.#recursive.has(node)) return node;
    const kernel = node.kind === 'row' ? node.kernel : 'copy';
    if (LOGIC.includes(kernel))
      return this.#run(
        kernel,
        node.inputs.map((input) => this.#condition(input)),
        BOOLEAN,
      );
    if (!COMPARISONS.includes(kernel)) return this.#run('integerToFloat', [this.integer(node)], FLOAT);
    const order = this.#run(
      'integerCompare',
      node.inputs.map((input) => this.integer(input)),
      FLOAT,
    );
    return this.#run(kernel, [order, this.#graph.constant(0)], BOOLEAN);
  }

  #run(kernel: RowKernel, inputs: readonly PlanNode[], type = BIGINT): PlanNode {
    const node = this.#graph.node({ kind: 'row', kernel }, type, inputs, kernel);
    this.looped.add(node);
    return node;
  }
}
