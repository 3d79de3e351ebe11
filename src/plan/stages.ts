import { isJavaScript, weightOf } from './cost.js';
import { isAlongTime, nodesBeneath, type PlanNode } from './node.js';
import { compile, type Program } from './program.js';

/** Nodes that run together, tile by tile, over rows grouped one way. */
export interface Stage {
  readonly by: 'id' | 'time';
  /** What its program loads, in order: columns, and the results of earlier stages. */
  readonly reads: readonly PlanNode[];
  /** What its program stores, in order. */
  readonly writes: readonly PlanNode[];
  /** Those of `writes` that a later stage reads. */
  readonly exchanges: readonly PlanNode[];
  /** Those of `writes` that were asked for. A stage by time has only `final` ones. */
  readonly delivers: readonly PlanNode[];
  readonly nodes: readonly PlanNode[];
  readonly program: Program;
}

/** Whether a node can be loaded from the panel itself, by any stage by id. */
export function isSource(node: PlanNode): boolean {
  return node.kind === 'column' || node.kind === 'members';
}

/** A plan with a greater weight than this keeps its costly kernels out of the stages that run JavaScript. */
const HEAVY_WEIGHT = 1000;

/**
 * Whether a node can run at a level. Even levels go by id, and odd ones by time. A stage with JavaScript runs on the
 * calling thread, where a kernel cannot be stopped. So in a heavy plan levels 1 and 2 of every four take the costly
 * kernels, and the other two take the JavaScript.
 */
function fitsLevel(node: PlanNode, level: number, separates: boolean): boolean {
  if (level % 2 === 0 ? node.kind === 'cross' : isAlongTime(node)) return false;
  if (!separates) return true;
  const isForKernels = level % 4 === 1 || level % 4 === 2;
  return isJavaScript(node) ? !isForKernels : isForKernels || !('weight' in node && node.weight);
}

/** Gives each node the earliest stage that it can run in. */
function levelsOf(nodes: readonly PlanNode[]): Map<PlanNode, number> {
  const separates = nodes.some(isJavaScript) && nodes.reduce((sum, node) => sum + weightOf(node), 0) > HEAVY_WEIGHT;
  const levels = new Map<PlanNode, number>();
  for (const node of nodes) {
    let level = Math.max(0, ...node.inputs.map((input) => levels.get(input) as number));
    while (!fitsLevel(node, level, separates)) level++;
    levels.set(node, level);
  }
  const finals = nodes.filter(({ final }) => final);
  let last = finals.reduce((most, node) => Math.max(most, levels.get(node) as number), 0);
  while (last % 2 === 0 || !finals.every((node) => fitsLevel(node, last, separates))) last++;
  for (const node of finals) levels.set(node, last);
  // Row-wise work stays in a stage by time if a cross-section there needs it, or if all that it reads is there anyway.
  // Otherwise it waits for the next stage by id, where columns are at hand.
  const needed = new Map<number, Set<PlanNode>>();
  for (const node of nodes.toReversed()) {
    const level = levels.get(node) as number;
    const here = needed.get(level) ?? new Set();
    needed.set(level, here);
    if (node.kind === 'cross' || node.final || here.has(node)) for (const input of node.inputs) here.add(input);
  }
  for (const node of nodes) {
    const level = levels.get(node) as number;
    const here = needed.get(level) as Set<PlanNode>;
    const isThere = (input: PlanNode): boolean =>
      input.kind === 'constant' || here.has(input) || levels.get(input) === level;
    if (level % 2 === 1 && !node.inputs.every(isThere)) levels.set(node, level + 1);
  }
  return levels;
}

/** Moves a light row-wise node on to the one stage that uses it, if that reads its inputs anyway. It then needs no exchange. */
function postpone(nodes: readonly PlanNode[], roots: readonly PlanNode[], levels: Map<PlanNode, number>): void {
  const usedAt = new Map(nodes.map((node) => [node, new Set<number>()]));
  const usesOf = (node: PlanNode): Set<number> => usedAt.get(node) as Set<number>;
  for (const node of nodes) for (const input of node.inputs) usesOf(input).add(levels.get(node) as number);
  for (const node of nodes) {
    if (node.kind !== 'row' || node.weight || usesOf(node).size !== 1 || roots.includes(node)) continue;
    const [level] = usesOf(node);
    if (node.inputs.every((input) => input.kind === 'constant' || usesOf(input).has(level))) levels.set(node, level);
  }
}

/** Cuts the work for `roots` into stages, alternately by id and by time. The first goes by id, and so does the last unless they are `final`. */
export function cutStages(roots: readonly PlanNode[]): Stage[] {
  const nodes = nodesBeneath(roots);
  const levels = levelsOf(nodes);
  postpone(nodes, roots, levels);
  const levelOf = (node: PlanNode): number => levels.get(node) as number;
  const deliveredAt = (node: PlanNode): number => levelOf(node) + (node.final ? 0 : levelOf(node) % 2);
  const wanted = [...new Set(roots)];
  const exchanged = new Set<PlanNode>();
  const stages: Stage[] = [];
  for (let level = wanted.reduce((last, root) => Math.max(last, deliveredAt(root)), 0); level >= 0; level--) {
    const by = level % 2 === 0 ? 'id' : 'time';
    const delivers = wanted.filter((root) => deliveredAt(root) === level);
    const exchanges = nodes.filter((node) => exchanged.has(node) && levelOf(node) === level);
    const writes = [...new Set([...delivers, ...exchanges])];
    const isRead = (node: PlanNode): boolean => isSource(node) || (node.kind !== 'constant' && levelOf(node) < level);
    const own = nodesBeneath(writes, isRead);
    const reads = own.filter(isRead);
    for (const node of reads) if (by === 'time' || !isSource(node)) exchanged.add(node);
    stages.unshift({ by, reads, writes, exchanges, delivers, nodes: own, program: compile(reads, writes) });
  }
  return stages;
}
