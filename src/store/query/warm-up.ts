import { lookbackOf } from '../../plan/lookback.js';
import { isAlongTime, nodesBeneath, type Plan, type PlanNode } from '../../plan/node.js';
import { Codec } from '../../runtime/codec.js';
import { execute } from '../../runtime/execute.js';
import { lengthsOf } from '../../runtime/panel/panel.js';
import { panelOfRowRange } from '../rows/row-range.js';
import type { Rows } from '../rows/rows.js';
import type { NeededRows } from './query-call.js';

const TOLERANCE = 1e-13;

/** How many rows without gaps must come before a result for earlier ones not to matter. */
export function longestLookback({ outputs }: Plan): number {
  return Math.max(...outputs.map(({ node }) => lookbackOf(node).lookback));
}

/** For each node and each of the series, its values from row `skip` up to the series' end in `to`. */
async function valuesOf(
  rows: Rows,
  nodes: readonly PlanNode[],
  series: Int32Array,
  skip: number,
  to: Int32Array,
  needed: NeededRows,
) {
  const panel = panelOfRowRange(rows, { series, from: new Int32Array(to.length).fill(skip), to });
  const all = panel.idPartitions.map((idPartition) => ({ counts: lengthsOf(idPartition) }));
  const context = { runner: needed.runner, signal: needed.signal, codec: new Codec() };
  const { values } = await execute(
    panel,
    nodes.map((node) => ({ node, rows: all })),
    context,
  );
  return values.map((idPartitions) =>
    idPartitions.flatMap((idPartition, index) => {
      let end = 0;
      return Array.from(all[index].counts, (count) => idPartition.subarray(end, (end += count)));
    }),
  );
}

/**
 * Those of some series, whose oldest rows are absent, that have too little history before the row in `shown`.
 *
 * A declared lookback counts rows without gaps, and assumes that a series keeps moving. So this counts the rows where
 * every time-series node has a value, and runs twice, from the first row and from the second, to see that the start has
 * been forgotten. Where a window's rounding depends on the start, a rank or comparison above it could break a tie the
 * other way, so then no series will do.
 */
export async function lackingWarmUp(
  rows: Rows,
  given: Int32Array,
  shown: Int32Array,
  needed: NeededRows,
): Promise<number[]> {
  const lookback = longestLookback(needed.plan);
  if (lookback === 0) return [];
  const short = given.filter((s) => shown[s] <= lookback);
  const series = given.filter((s) => shown[s] > lookback);
  if (series.length === 0) return [...short];
  const all = nodesBeneath(needed.plan.outputs.map(({ node }) => node));
  const nodes = all.filter((node) => isAlongTime(node) && lookbackOf(node).lookback > 0);
  const beneathJumps = nodesBeneath(all.filter(({ kind, type }) => kind === 'cross' || type.kind === 'boolean'));
  const mustMatch = nodes.map((node) => node.kind === 'series' && !!node.window && beneathJumps.includes(node));
  const to = shown.map((row) => row + 1);
  const [early, late] = await Promise.all([0, 1].map((skip) => valuesOf(rows, nodes, series, skip, to, needed)));

  const cold = [...short];
  for (const [i, own] of series.entries()) {
    const [a, b] = [early, late].map((values) => values.map((ofNode) => ofNode[i]));
    let count = 0;
    let last = 0;
    for (let row = 0; row < b[0].length; row++) {
      if (!b.every((values) => Number.isFinite(values[row]))) continue;
      if (mustMatch.some((exact, node) => exact && a[node][row + 1] !== b[node][row])) return [...given];
      count++;
      last = row;
    }
    const agrees = (values: Float64Array, node: number): boolean =>
      Math.abs(a[node][last + 1] - values[last]) <= TOLERANCE * Math.max(1, Math.abs(values[last]));
    if (count <= lookback || !b.every(agrees)) cold.push(own);
  }
  return cold;
}
