import { FormulaError } from '../../expr/formula-error.js';
import type { Graph } from '../graph.js';
import { nodesBeneath, type Plan, type PlanNode } from '../node.js';
import { type RecurrenceCall, readRecurrence } from './arguments.js';
import { lowerRecurrence } from './lower.js';

/** The recurrences of one plan. */
export class Recurrences {
  readonly #graph: Graph;
  readonly #lowBits = new Map<PlanNode, PlanNode | undefined>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  /** The step for a call of RECUR. The PREVs of its arguments are no longer beneath it. */
  plan(call: RecurrenceCall): PlanNode {
    const [node, lowBits] = lowerRecurrence(this.#graph, readRecurrence(call));
    this.#lowBits.set(node, lowBits);
    return node;
  }

  /** Refuses a PREV that no recurrence took, and adds an output for the low bits of each exact integer. */
  finish(outputs: Plan['outputs']): Plan['outputs'] {
    if (nodesBeneath(outputs.map(({ node }) => node)).some(({ kind }) => kind === 'previous')) {
      const remedy = 'For an earlier value of a column, use LAG.';
      throw new FormulaError('BAD_RECURRENCE', `PREV belongs in the step of RECUR(step, [initial]). ${remedy}`);
    }
    const lowBits = outputs.flatMap(({ name, node, ids }) => {
      const low = this.#lowBits.get(node);
      return low ? { name: `${name} (low bits)`, node: low, ids, lowBitsOf: name } : [];
    });
    return [...outputs, ...lowBits];
  }
}
