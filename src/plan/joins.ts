import { isFrontier, topCrossSections } from './newest.js';
import { isAlongTime, nodesBeneath, type Plan, type PlanNode, rootsOf } from './node.js';
import { heldColumns, heldName, planOfNodes, planWith, substituted } from './substitute.js';

/** The part of a plan that runs on one frame's rows. It reads the outputs of its joins as columns. */
export interface FramePlan {
  readonly frame: string;
  /** Which of the frame's rows its outputs are for: all of them, or each id's newest. */
  readonly rows: 'all' | 'newest';
  readonly plan: Plan;
  readonly joins: readonly FramePlan[];
}

/** Picks the frame whose rows a computation over several frames has. */
export type Finest = (frames: readonly string[]) => string;

/**
 * Whether a node's value depends on which rows it is computed on, so that it must run on its own. A row-wise node runs
 * on the rows of whatever uses it, which lets `COALESCE(Dividend, 0)` see the rows that a join leaves empty.
 */
function isAnchored(node: PlanNode): boolean {
  if (node.frames.length === 0 || node.final) return false;
  return node.kind === 'row'
    ? node.anchor !== undefined
    : node.kind === 'column' || node.kind === 'cross' || isAlongTime(node);
}

const newestName = (node: PlanNode): string => `${heldName(node)} newest`;

/** Cuts a plan wherever a node lives on other rows than its user. */
export function splitAtJoins(plan: Plan, frame: string, rows: FramePlan['rows'], finest: Finest): FramePlan {
  const isJoined = (node: PlanNode): boolean => isAnchored(node) && finest(node.frames) !== frame;
  const joinsOf = (nodes: readonly PlanNode[], of: FramePlan['rows']): FramePlan[] =>
    Array.from(new Set(nodes.map((node) => finest(node.frames))), (other) => {
      const own = nodes.filter((node) => finest(node.frames) === other);
      return splitAtJoins(planOfNodes(own, of === 'all' ? heldName : newestName), other, of, finest);
    });

  // In `latest`, the cross-sections at the top compare the newest rows of their own frame, as they would alone.
  const isEdge = (node: PlanNode): boolean => rows === 'all' || isJoined(node) || isFrontier(node);
  const edge = nodesBeneath(rootsOf(plan), isEdge).filter(isEdge);
  const onNewest = rows === 'all' ? [] : edge.filter((node) => topCrossSections([node]).length > 0);
  const onHistory = edge.filter((node) => !onNewest.includes(node));
  const joined = nodesBeneath(onHistory, isJoined).filter(isJoined);
  if (joined.length + onNewest.length === 0) return { frame, rows, plan, joins: [] };

  const rewritten = substituted(onHistory, heldColumns(joined));
  const replacements = heldColumns(onNewest, newestName);
  for (const [i, node] of onHistory.entries()) replacements.set(node, rewritten[i]);
  const joins = [...joinsOf(joined, 'all'), ...joinsOf(onNewest, 'newest')];
  return { frame, rows, plan: planWith(plan, replacements), joins };
}
