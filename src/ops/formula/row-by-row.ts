import { SLICE_ROWS, sliceSizes } from '../../data/work.js';
import { isLong } from '../../plan/cost.js';
import { runColumns } from '../../runtime/program/columns.js';
import { outputArray } from '../../runtime/tasks/job.js';
import type { Batch } from '../bound.js';
import { consecutiveShards } from '../sort/shards.js';
import { type LoadedFormula, runIdPartitions, split } from './id-partitions.js';

/** Row-wise work that takes longer than this for each row gains from workers, in spite of the copies. */
const WORTH_SENDING_MS = 12e-6;
const [LOCAL_ROWS, SENT_ROWS] = [2 * SLICE_ROWS, 128 * SLICE_ROWS];

/** A root's values for some rows: doubles, or if they were `packed` a byte each. */
export type Results = Float64Array | Uint8Array;

/** Each root's values, computed on this thread, where making a task of so few rows would cost as much as running it. */
function runHere(
  { roots, program, codec }: LoadedFormula,
  reads: Float64Array[],
  rows: number,
  packed: boolean,
): Results[] {
  const writes = roots.map(() => outputArray({ length: rows, packed }));
  runColumns(codec.runnable(program), { reads, writes }, [rows]);
  return writes;
}

/** Computes a formula that reads no other rows. It moves to the workers if it proves slow, and then packs nothing. */
export async function rowByRow(
  formula: LoadedFormula,
  { table, action }: Batch,
  packed: boolean,
): Promise<Results[][]> {
  const results: Results[][] = formula.roots.map(() => []);
  for (let from = 0, slowRuns = 0; from < table.numRows; await action.pause()) {
    const isSent = slowRuns >= 3 || isLong(formula.program.weight * Math.min(LOCAL_ROWS, table.numRows));
    const rows = Math.min(isSent ? SENT_ROWS : LOCAL_ROWS, table.numRows - from);
    const sizes = sliceSizes(rows);
    const columns = formula.columns.map((column) => column.slice(from, from + rows));
    const inputs = await action.run(split({ ...formula, columns }, consecutiveShards(sizes)));
    from += rows;
    if (isSent) {
      const idPartitions = sizes.map((size, i) => ({ starts: Int32Array.of(0, size), inputs: inputs[i] }));
      for (const [i, arrays] of (await runIdPartitions(formula, idPartitions, action, action.pool)).entries())
        results[i].push(...arrays);
      continue;
    }
    const started = performance.now();
    for (const [shard, size] of sizes.entries()) {
      for (const [i, values] of runHere(formula, inputs[shard], size, packed).entries()) results[i].push(values);
    }
    slowRuns = performance.now() - started > rows * WORTH_SENDING_MS ? slowRuns + 1 : 0;
  }
  return results;
}
