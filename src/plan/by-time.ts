// `byTime` has two kinds of rows. Its aggregates read a frame's rows, and give one row for each time and group. What is
// built on them is an ordinary plan over those rows, in which each group is a series.
import { FormulaError } from '../expr/formula-error.js';
import { groupNumbers, jointKey, membersNode } from './cross.js';
import { framesOf, type Graph } from './graph.js';
import { type IdSet, isRowTime, nodesBeneath, type Plan, type PlanNode, rootsOf } from './node.js';
import { heldColumns, heldName, planWith } from './substitute.js';

/** How a query's rows are grouped at each time. */
export interface TimeGrouping {
  /** The names of the outputs that are its keys. */
  readonly by: readonly string[];
  /** The only ids whose rows count. */
  readonly ids?: IdSet;
  /** Whether a node has one value for all ids at a time, as the time itself has. */
  isShared(node: PlanNode): boolean;
}

const isAggregate = (node: PlanNode): boolean => node.kind === 'cross' && node.reduces !== undefined;

function refuse(node: PlanNode): never {
  const problem =
    node.kind === 'cross'
      ? `${node.label.split('(')[0]} has a by of its own, so it has no single value for a time. Give the keys to the option by.`
      : `${node.label} has a value for each id, so by time it needs an aggregate around it, such as CS_MEAN.`;
  throw new FormulaError('NOT_AGGREGATED', problem);
}

/**
 * Cuts a plan at its topmost aggregates. The outputs of the result are `final` nodes: the groups' numbers, and then the
 * columns that its `byTime` plan reads.
 */
export function splitByTime(graph: Graph, plan: Plan, { by, ids, isShared }: TimeGrouping): Plan {
  const keys = plan.outputs.filter(({ name }) => by.includes(name)).map(({ node }) => node);
  const exactKeys = keys.map((node) => graph.exact.get(node)?.text ?? node);
  const isCopied = (node: PlanNode): boolean =>
    [...keys, ...exactKeys].includes(node) || isShared(node) || (node.kind === 'cross' && node.reduces === 'id');
  const isEdge = (node: PlanNode): boolean =>
    isCopied(node) || isAggregate(node) || (node.kind === 'column' && !isRowTime(node.name));
  const edge = nodesBeneath(rootsOf(plan), isEdge).filter((node) => isEdge(node) || node.kind === 'members');

  const joint = jointKey(graph, keys, []);
  const key = ids ? graph.where(joint ?? graph.constant(0), membersNode(graph, ids)) : joint;
  const within = (node: PlanNode & { kind: 'cross' }, frames: readonly string[]): PlanNode => {
    const { id: _id, frames: _frames, type, inputs, label, ...operation } = node;
    if (!key) return graph.node({ ...operation, final: true }, type, inputs, label, frames);
    return graph.node({ ...operation, keyed: true, final: true }, type, [...inputs, key], `${label} by #`, frames);
  };
  const reduced = (node: PlanNode): PlanNode => {
    if (isCopied(node)) return graph.node({ kind: 'row', kernel: 'copy', final: true }, node.type, [node], '#', []);
    return node.kind === 'cross' && !node.keyed ? within(node, framesOf([node, ...keys])) : refuse(node);
  };
  // Nodes run in the order in which they are made, and the groups must be known before anything is stored.
  const groups = { name: 'time', node: groupNumbers(graph, key, [], { final: true }) };
  const held = [...new Set([...edge, ...exactKeys])];

  const above = planWith(plan, heldColumns(edge));
  const outputs = above.outputs.map((output) => ({ ...output, ids: undefined }));
  return {
    outputs: [groups, ...held.map((node) => ({ name: heldName(node), node: reduced(node) }))],
    // Lists of ids must not change which times there are, since that would change what runs along them.
    universe: undefined,
    listed: plan.listed,
    byTime: { keys: exactKeys.map(heldName), plan: { outputs, universe: undefined, listed: new Map() } },
  };
}
