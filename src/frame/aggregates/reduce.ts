import type { Column } from '../../column/column.js';
import type { Table } from '../../column/table.js';
import type { Action } from '../action.js';
import { Batch, type Bound } from '../bind/bound.js';
import type { Aggregate } from './aggregate.js';

function isSameState(a: Aggregate, b: Aggregate): boolean {
  return (
    a.reduce === b.reduce && a.inputs.length === b.inputs.length && a.inputs.every((one, i) => one === b.inputs[i])
  );
}

/** The columns of one part of a reduced table: part 0 is the keys, and each later one a state. */
function partOf(table: Table, part: number): Column[] {
  return [...table.columns].flatMap(([name, column]) => (name.startsWith(`${part} `) ? [column] : []));
}

/** Computes aggregates by keys, through tables of partial states. Aggregates that need the same state share it. */
export class Reduction {
  /** The expressions that it reads. */
  readonly inputs: readonly Bound[];
  /** Whether batches can be reduced apart and then merged. */
  readonly streams: boolean;
  readonly #states: readonly Aggregate[];

  constructor(
    private readonly keys: readonly Bound[],
    private readonly aggregates: readonly Aggregate[],
  ) {
    this.#states = aggregates.filter((a, i) => aggregates.findIndex((b) => isSameState(a, b)) === i);
    this.inputs = [...keys, ...this.#states.flatMap(({ inputs }) => inputs)];
    this.streams = !this.inputs.some(({ whole }) => whole) && this.#states.every(({ merge }) => merge);
  }

  /** The keys and states of some rows. */
  async reduce(table: Table, action: Action): Promise<Table> {
    const [batch, states] = [new Batch(table, action), this.#states];
    return action.algorithms.collapse(await batch.columns(this.keys), table.numRows, action, async function* (groups) {
      for (const { reduce, inputs } of states) yield reduce(await batch.columns(inputs), groups, action);
    });
  }

  /** The same, from the rows of several such tables. */
  merge(table: Table, action: Action): Promise<Table> {
    const states = this.#states;
    return action.algorithms.collapse(partOf(table, 0), table.numRows, action, async function* (groups) {
      for (const [i, { reduce, merge = reduce }] of states.entries()) yield merge(partOf(table, i + 1), groups, action);
    });
  }

  /** The keys, and then each aggregate's results. */
  async finish(table: Table, action: Action): Promise<Column[]> {
    const columns = partOf(table, 0);
    for (const aggregate of this.aggregates) {
      const part = 1 + this.#states.findIndex((state) => isSameState(state, aggregate));
      columns.push(await action.run(aggregate.finish(partOf(table, part), action)));
    }
    return columns;
  }
}
