import { isAlongTime, nodesBeneath, type Plan, type PlanNode } from './node.js';
import { compile, type Program } from './program.js';
import { isSource } from './stages.js';

/** A plan for `latest`, in two parts: one on a frame's rows, and one on a single row for each id. */
export interface NewestSplit {
  /** The nodes that are computed over history, of which only each id's newest value is kept. */
  readonly frontier: readonly PlanNode[];
  /** Loads the frontier and stores `writes`, over one cross-section of all ids. */
  readonly program: Program;
  /** The distinct outputs. */
  readonly writes: readonly PlanNode[];
}

/** Whether `latest` computes a node over history. */
export function isFrontier(node: PlanNode): boolean {
  return isSource(node) || isAlongTime(node) || (node.kind === 'row' && node.anchor === 'argument');
}

/** The nodes of `roots` that `latest` computes over history: time-series functions, their arguments, and columns. */
export function frontierOf(roots: readonly PlanNode[]): PlanNode[] {
  return nodesBeneath(roots, isFrontier).filter(isFrontier);
}

/** The cross-sections of `roots` that are above all time-series functions, which in `latest` compare newest rows. */
export function topCrossSections(roots: readonly PlanNode[]): PlanNode[] {
  return nodesBeneath(roots, isFrontier).filter(({ kind }) => kind === 'cross');
}

/** Splits a plan for `latest`: what is beneath a time-series function goes time by time, and the rest is done once. */
export function splitAtNewest({ outputs }: Plan): NewestSplit {
  const writes = [...new Set(outputs.map(({ node }) => node))];
  const frontier = frontierOf(writes);
  return { frontier, writes, program: compile(frontier, writes) };
}
