import { isAlongTime, nodesBeneath, type Plan, type PlanNode, readName } from '../plan/node.js';
import { cutStages } from '../plan/stages.js';
import { heldColumns, heldName, planWith } from '../plan/substitute.js';

/** The work between two shuffles. */
export interface Leg {
  /** The rows that it needs together: those of an id, those of a time, or none. */
  readonly by: 'id' | 'time' | 'none';
  /** What comes with each row besides its keys: columns, and the results of earlier legs. */
  readonly reads: readonly PlanNode[];
}

/** Whether a node reads the id or the time, which travel with every row. */
export function isKey(node: PlanNode, keys: readonly string[]): boolean {
  return node.kind === 'column' && keys.includes(node.name);
}

/** The planner's stages for `roots`. Those that are only row-wise join a neighbour, since they need no shuffle. */
export function legsOf(roots: readonly PlanNode[], keys: readonly string[]): Leg[] {
  const done = new Set<PlanNode>();
  const stillNeeded = (): PlanNode[] => {
    const given = (node: PlanNode): boolean => node.kind === 'column' || done.has(node);
    return nodesBeneath(roots, given).filter((node) => given(node) && !isKey(node, keys));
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

/** The name under which a node's values travel. */
export function carriedName(node: PlanNode): string {
  return node.kind === 'column' ? readName(node) : heldName(node);
}

/** The same plan, taking each node in `reads` from the column that carries it instead of computing it. */
export function resumedFrom(reads: readonly PlanNode[], plan: Plan): Plan {
  return planWith(plan, heldColumns(reads, carriedName));
}
