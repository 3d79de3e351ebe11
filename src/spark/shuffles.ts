import { isAlongTime, nodesBeneath, type PlanNode, readName } from '../plan/node.js';
import { cutStages } from '../plan/stages.js';

/** The work between two shuffles. */
export interface Leg {
  /** The rows that it needs together: those of an id, those of a time, or none. */
  readonly by: 'id' | 'time' | 'none';
  /** What comes with each row besides its keys: columns, and the results of earlier legs. */
  readonly reads: readonly PlanNode[];
}

/** The planner's stages for `roots`. Those that are only row-wise join a neighbour, since they need no shuffle. */
export function legsOf(roots: readonly PlanNode[], keys: readonly string[]): Leg[] {
  const done = new Set<PlanNode>();
  const stillNeeded = (): PlanNode[] => {
    const given = (node: PlanNode): boolean => node.kind === 'column' || done.has(node);
    return nodesBeneath(roots, given).filter(
      (node) => given(node) && !(node.kind === 'column' && keys.includes(node.name)),
    );
  };
  const columns = stillNeeded();
  const legs: Leg[] = [];
  for (const { by, nodes, reads } of cutStages(roots)) {
    const own = nodes.filter((node) => node.kind !== 'constant' && !reads.includes(node));
    if (own.some((node) => node.kind === 'cross' || isAlongTime(node))) {
      legs.push({ by, reads: legs.length === 0 ? columns : stillNeeded() });
    }
    for (const node of own) done.add(node);
  }
  return legs.length > 0 ? legs : [{ by: 'none', reads: columns }];
}

/** The name under which a node's values travel. No column of a user's can have that of a result. */
export function carriedName(node: PlanNode): string {
  return node.kind === 'column' ? readName(node) : `\0${node.id}`;
}

/** The same `roots`, taking each node in `reads` from the column that carries it instead of computing it. */
export function resumedFrom(reads: readonly PlanNode[], roots: readonly PlanNode[]): PlanNode[] {
  const resumed = new Map<PlanNode, PlanNode>();
  for (const node of nodesBeneath(roots, (other) => reads.includes(other))) {
    const { id, type, label } = node;
    if (reads.includes(node))
      resumed.set(node, { kind: 'column', name: carriedName(node), id, type, label, inputs: [] });
    else resumed.set(node, { ...node, inputs: node.inputs.map((input) => resumed.get(input) as PlanNode) });
  }
  return roots.map((root) => resumed.get(root) as PlanNode);
}
