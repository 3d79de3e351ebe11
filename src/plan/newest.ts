import { isAlongTime, nodesBeneath, type Plan, type PlanNode } from './node.js';
import { compile, type Program } from './program.js';
import { isSource } from './stages.js';

/** The outputs of a plan that agree on which row of an id is its newest, because they read the same numbers. */
export interface NewestGroup {
  /** A row counts if it has a value in any of these columns, or if there are none. */
  readonly columns: readonly string[];
  /** Positions in the plan's outputs. */
  readonly outputs: readonly number[];
  /** The nodes that are computed over history, of which only each id's newest value is kept. */
  readonly frontier: readonly PlanNode[];
  /** Loads the frontier and stores each distinct output, over one cross-section of all ids. */
  readonly program: Program;
  readonly writes: readonly PlanNode[];
}

/** Splits a plan for `latest`: what is beneath a time-series function goes time by time, and the rest is done once. */
export function splitAtNewest(plan: Plan, keys: readonly string[]): NewestGroup[] {
  const groups = new Map<string, { columns: string[]; outputs: number[] }>();
  for (const [index, { node }] of plan.outputs.entries()) {
    const numbers = nodesBeneath([node]).flatMap((s) => (s.kind === 'column' && s.type.kind === 'float' ? s.name : []));
    const columns = numbers.filter((name) => !keys.includes(name));
    const key = JSON.stringify(columns);
    groups.set(key, { columns, outputs: [...(groups.get(key)?.outputs ?? []), index] });
  }
  const isFrontier = (node: PlanNode): boolean => isSource(node) || isAlongTime(node);
  return Array.from(groups.values(), ({ columns, outputs }) => {
    const writes = [...new Set(outputs.map((index) => plan.outputs[index].node))];
    const frontier = nodesBeneath(writes, isFrontier).filter(isFrontier);
    return { columns, outputs, frontier, writes, program: compile(frontier, writes) };
  });
}
