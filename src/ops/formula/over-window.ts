import { giveBack } from '../../data/buffers.js';
import { gather } from '../../data/take.js';
import type { Batch } from '../bound.js';
import { unsort } from '../sort/scattered-shards.js';
import type { BoundWindow } from '../window/bound-window.js';
import { sortedWindow } from '../window/sorted-window.js';
import { asPanel } from './as-panel.js';
import { type LoadedFormula, type PartitionRows, runIdPartitions, split } from './id-partitions.js';

/** The window of a formula. */
export interface FormulaWindow extends BoundWindow {
  /** Whether the formula goes both along time and across ids. Partitions are then ids, and the order is time. */
  readonly isPanel: boolean;
}

/** Computes a formula in each partition of a window, or else as an engine's `history` would. */
export async function overWindow(
  formula: LoadedFormula,
  window: FormulaWindow,
  batch: Batch,
): Promise<Float64Array[][]> {
  const { action } = batch;
  if (batch.table.numRows === 0) return formula.roots.map(() => []);
  const panel = window.isPanel ? await asPanel(window, batch) : undefined;
  const { shards, groups, orders } = panel?.sorted ?? (await sortedWindow(window, batch));
  const inputs = await action.run(split(formula, shards));
  const idPartitions: PartitionRows[] = [];
  for (const [shard, { rows }] of orders.entries()) {
    const inOrder = (values: Float64Array): Float64Array =>
      rows ? gather(values, rows, shards.consecutive ? undefined : values) : values;
    idPartitions.push({
      starts: groups[shard].starts,
      inputs: inputs[shard].map(inOrder),
      timeIndexes: panel?.timeIndexes[shard],
    });
    await action.pause();
  }
  const results = await runIdPartitions(formula, idPartitions, action, action.pool, panel?.calendar);
  if (!shards.consecutive) giveBack(inputs.flat());
  for (const [root, arrays] of results.entries()) {
    for (const [shard, { rows }] of orders.entries()) {
      if (rows) unsort(arrays[shard], rows, arrays[shard]);
      await action.pause();
    }
    results[root] = await action.run(shards.merge(arrays));
  }
  return results;
}
