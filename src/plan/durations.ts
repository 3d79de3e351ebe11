// Windows and shifts by a length of time. Such a node takes its rows' times as two further inputs.
import { BOOLEAN, type DataType, FLOAT } from '../data/data-type.js';
import type { SeriesCall } from '../expr/declaration.js';
import type { Graph } from './graph.js';
import { maskOf, type SeriesScope, scopedNode } from './masks.js';
import { nodesBeneath, type Plan, type PlanNode, ROW_TIME, rootsOf } from './node.js';
import { rewritten } from './substitute.js';

/** The node of a time-series kernel whose window is a length of time. */
export function timedNode(
  graph: Graph,
  { call, type, inputs, label }: { call: SeriesCall; type: DataType; inputs: PlanNode[]; label: string },
  scope: SeriesScope,
): PlanNode {
  const times = Object.values(ROW_TIME).map((name) => graph.node({ kind: 'column', name }, FLOAT, [], 'time'));
  const operation = { kind: 'series', ...call } as const;
  const node = scopedNode(graph, { operation, type, inputs: [...inputs, ...times], label }, scope);
  if (!call.window?.mustBeFull) return node;
  const args = [call.window.duration as number];
  const test = {
    kind: 'series',
    kernel: 'isWindowFull',
    args,
    gaps: 'keep',
    state: 3,
    warmUp: 0,
    lookback: Infinity,
  } as const;
  const present = maskOf(graph, inputs, undefined) ?? inputs[0];
  const full = { operation: test, type: BOOLEAN, inputs: [present, ...times], label: 'the window of # is full' };
  return graph.where(node, scopedNode(graph, full, scope));
}

const isTimed = (node: PlanNode): boolean => node.kind === 'series' && node.window?.duration !== undefined;

/** The same plan, whose windows by duration keep so many rows of state, and so can be resumed for as long as those suffice. */
export function withCapacity(plan: Plan, rows: number): Plan {
  if (!nodesBeneath(rootsOf(plan)).some(isTimed)) return plan;
  return rewritten(plan, (node) =>
    node.kind === 'series' && node.window && isTimed(node) ? { ...node, window: { ...node.window, rows } } : node,
  );
}
