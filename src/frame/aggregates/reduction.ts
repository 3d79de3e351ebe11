import type { Aggregate } from '../bind/aggregates.js';
import type { Bound } from '../bind/bound.js';

function isSameState(a: Aggregate, b: Aggregate): boolean {
  return (
    a.reduce === b.reduce && a.inputs.length === b.inputs.length && a.inputs.every((one, i) => one === b.inputs[i])
  );
}

/** Aggregates by keys, to be computed through tables of partial states. Those that need the same state share it. */
export class Reduction {
  /** The expressions that it reads. */
  readonly inputs: readonly Bound[];
  /** Whether batches can be reduced apart and then merged. */
  readonly streams: boolean;
  /** One of the aggregates for each state that is needed. */
  readonly states: readonly Aggregate[];

  constructor(
    readonly keys: readonly Bound[],
    readonly aggregates: readonly Aggregate[],
  ) {
    this.states = aggregates.filter((a, i) => aggregates.findIndex((b) => isSameState(a, b)) === i);
    this.inputs = [...keys, ...this.states.flatMap(({ inputs }) => inputs)];
    this.streams = !this.inputs.some(({ whole }) => whole) && this.states.every(({ merge }) => merge);
  }

  /** The position of an aggregate's state. */
  stateOf(aggregate: Aggregate): number {
    return this.states.findIndex((state) => isSameState(state, aggregate));
  }
}
