import { isAlongTime, isRowTime, nodesBeneath, type Plan, type PlanNode, readName } from './node.js';
import { cutStages } from './stages.js';
import { heldColumns, heldName, planWith } from './substitute.js';

/** A shuffle of Spark's, with the work that follows it up to the next. */
export interface Shuffle {
  /** The rows that it needs together: those of an id, those of a time, or none. */
  readonly by: 'id' | 'time' | 'none';
  /** What comes with each row besides its keys: columns, and the results of earlier shuffles. */
  readonly reads: readonly PlanNode[];
}

/** Whether a node reads the id or the time, which travel with every row. */
export function isKey(node: PlanNode, keys: readonly string[]): boolean {
  return node.kind === 'column' && (keys.includes(node.name) || isRowTime(node.name));
}

/** The shuffles for the planner's stages of `roots`. Stages that are only row-wise join a neighbour, since they need no shuffle. */
export function shufflesOf(roots: readonly PlanNode[], keys: readonly string[]): Shuffle[] {
  const done = new Set<PlanNode>();
  const stillNeeded = (): PlanNode[] => {
    const given = (node: PlanNode): boolean => node.kind === 'column' || done.has(node);
    return nodesBeneath(roots, given).filter((node) => given(node) && !isKey(node, keys));
  };
  const columns = stillNeeded();
  const shuffles: Shuffle[] = [];
  for (const { by, nodes, reads } of cutStages(roots)) {
    const own = nodes.filter((node) => node.kind !== 'constant' && !reads.includes(node));
    if (own.some((node) => node.kind === 'cross' || isAlongTime(node))) {
      shuffles.push({ by, reads: shuffles.length === 0 ? columns : stillNeeded() });
    }
    for (const node of own) done.add(node);
  }
  return shuffles.length > 0 ? shuffles : [{ by: 'none', reads: columns }];
}

/** The name under which a node's values travel. */
export function carriedName(node: PlanNode): string {
  return node.kind === 'column' ? readName(node) : heldName(node);
}

/** The same plan, taking each node in `reads` from the column that carries it instead of computing it. */
export function resumedFrom(reads: readonly PlanNode[], plan: Plan): Plan {
  return planWith(plan, heldColumns(reads, carriedName));
}
