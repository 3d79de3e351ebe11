import { BOOLEAN, FLOAT } from '../data/data-type.js';
import type { CrossCall } from '../expr/declaration.js';
import { isNull } from './check.js';
import { framesOf, type Graph } from './graph.js';
import type { PlanNode } from './node.js';

/** More groups than any tile has, and few enough for the numbers of a pair of groups to fit in a double. */
const MOST_GROUPS = 2 ** 26;

/** 1 in the rows of some ids, and 0 in the others. */
export function membersNode(graph: Graph, ids: Iterable<string>): PlanNode {
  return graph.node({ kind: 'members', ids: [...ids] }, BOOLEAN, [], 'listed');
}

/** The node of a cross-section over some inputs, within the groups of a key if there is one. */
export function crossNode(
  graph: Graph,
  { call, inputs, label }: { call: CrossCall; inputs: readonly PlanNode[]; label: string },
  key: PlanNode | undefined,
  frames?: readonly string[],
): PlanNode {
  if (!key) return graph.node({ kind: 'cross', ...call }, FLOAT, inputs, label, frames);
  return graph.node({ kind: 'cross', ...call, keyed: true }, FLOAT, [...inputs, key], `${label} by #`, frames);
}

/** A number for each time and key. The numbers count from 0 in each tile, so they compare only within one time. */
export function groupNumbers(
  graph: Graph,
  key: PlanNode | undefined,
  frames: readonly string[],
  { final }: { final?: true } = {},
): PlanNode {
  const call: CrossCall = key ? { kernel: 'subgroupNumber', gaps: 'keep' } : { kernel: 'groupNumber' };
  return graph.node({ kind: 'cross', ...call, final }, FLOAT, [key ?? graph.constant(0)], 'group(#)', frames);
}

/** One key that is equal, at one time, where all of some keys are. `users` are the values that it will group. */
export function jointKey(graph: Graph, given: readonly PlanNode[], users: readonly PlanNode[]): PlanNode | undefined {
  // A key is only compared for equality, which must not round it.
  const keys = given.filter((key) => !isNull(key)).map((key) => graph.exact.get(key)?.text ?? key);
  if (keys.length < 2) return keys[0];
  const frames = users.length > 0 ? framesOf([...users, ...keys]) : [];
  return keys.reduce((a, b) => {
    const [high, low] = [a, b].map((key) => groupNumbers(graph, key, frames));
    const shifted = graph.node({ kind: 'row', kernel: 'times' }, FLOAT, [high, graph.constant(MOST_GROUPS)], '# * #');
    return graph.node({ kind: 'row', kernel: 'plus' }, FLOAT, [shifted, low], '# + #');
  });
}
