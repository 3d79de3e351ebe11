import { floatColumn } from '../../data/cells/columns.js';
import type { Chunk } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { FLOAT, INTEGER } from '../../data/data-type.js';
import { countUp } from '../../data/order.js';
import { nodesBeneath, type PlanNode, readName } from '../../plan/node.js';
import type { Program } from '../../plan/program.js';
import type { Stage } from '../../plan/stages.js';
import type { Codec } from '../../runtime/codec.js';
import { execute } from '../../runtime/execute.js';
import type { IdPartition } from '../../runtime/panel/panel.js';
import type { Runner } from '../../runtime/runner.js';
import type { Action } from '../action.js';
import type { Shards } from '../sort/shards.js';

/** Planned nodes, with the column that each of `reads` stands for. */
export interface LoadedFormula {
  readonly roots: readonly PlanNode[];
  readonly reads: readonly (PlanNode & { kind: 'column' })[];
  readonly columns: readonly Column[];
  readonly codec: Codec;
  readonly program: Program;
}

/** One id partition's groups, each in order, with an array for each of the formula's reads. */
export interface PartitionRows {
  readonly starts: Int32Array;
  readonly inputs: readonly Float64Array[];
  readonly timeIndexes?: Int32Array;
}

const NO_TIMES = new Int32Array(0);

/** One stage that takes each group as a series, or if there is a cross-section as a whole one. */
function groupwise({ roots, reads, program }: LoadedFormula): Stage[] {
  const nodes = nodesBeneath(roots);
  return [{ by: 'id', reads, writes: roots, exchanges: [], delivers: roots, nodes, program }];
}

/** Gives each root's values for each id partition. Without a calendar, nothing is compared from one group to another. */
export async function runIdPartitions(
  formula: LoadedFormula,
  rows: readonly PartitionRows[],
  action: Action,
  runner: Runner,
  calendar?: Chunk,
): Promise<Float64Array[][]> {
  const { roots, reads, codec } = formula;
  const idPartitions = rows.map(({ starts, inputs, timeIndexes = NO_TIMES }): IdPartition => {
    const columns = new Map(reads.map((node, i) => [readName(node), floatColumn([inputs[i]])]));
    const counts = starts.slice(1);
    for (let group = 0; group < counts.length; group++) counts[group] -= starts[group];
    const segment = { calendar: calendar ?? { values: NO_TIMES }, timeIndexes, columns };
    return { ids: { values: countUp(counts.length) }, parts: [{ segment, starts, counts }] };
  });
  const [id, time] = ['\0id', '\0time'].map((name) => ({ name, type: INTEGER }));
  const panel = { id, time, fields: reads.map((node) => ({ name: readName(node), type: FLOAT })), idPartitions };
  const requests = roots.map((node) => ({
    node,
    rows: idPartitions.map(({ parts }) => ({ counts: parts[0].counts })),
  }));
  const stages = calendar ? undefined : groupwise(formula);
  return (await execute(panel, requests, { runner, codec, signal: action.signal, stages })).values;
}

/** A formula's columns as doubles, by shard. */
export function* split({ columns, codec }: LoadedFormula, shards: Shards): Generator<void, Float64Array[][]> {
  const inputs: Float64Array[][] = shards.sizes.map(() => []);
  for (const column of columns) {
    // The codec keeps what it converts for as long as the chunk lives, so it is given one that dies at once.
    const arrays = yield* shards.split(column, (chunk) => codec.encode(column.type, { ...chunk }));
    for (const [shard, values] of arrays.entries()) inputs[shard].push(values);
  }
  return inputs;
}
