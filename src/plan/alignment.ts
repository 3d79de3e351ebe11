import type { Graph } from './graph.js';
import { topCrossSections } from './newest.js';
import type { PlanNode } from './node.js';

/**
 * The arguments of a composed time-series function, fixed so that it behaves as one kernel would. A cross-section among
 * them goes time by time even in `latest`. If the function is `whole`, as built-in ones are, they also meet on the rows
 * of `frames` before any part of it runs, so that its windows line up.
 */
export function alignedArguments(
  graph: Graph,
  args: readonly PlanNode[],
  { whole, frames }: { whole: boolean; frames: readonly string[] },
): PlanNode[] {
  const mixesFrames = whole && frames.length > 1;
  return args.map((node) => {
    if (node.kind === 'constant') return node;
    if (mixesFrames) return graph.anchored(node, 'argument', frames);
    return topCrossSections([node]).length > 0 ? graph.anchored(node, 'argument', node.frames) : node;
  });
}

/** A node that is computed on the rows of some frames and then joined, as a stored column would be. */
export function asColumn(graph: Graph, node: PlanNode, frames: readonly string[]): PlanNode {
  const staysPut = node.kind === 'series' || node.kind === 'column' || node.kind === 'cross';
  if (frames.length === 0 || (staysPut && node.frames.length === frames.length)) return node;
  return graph.anchored(node, 'column', frames);
}
