import { nodesBeneath, type PlanNode } from './node.js';

/** How much history a result needs, in rows without gaps. */
export interface Lookback {
  /** How many rows at the start of a series have no result. */
  readonly warmUp: number;
  /** How many earlier rows can move a result by more than a rounding error. Infinity if all of them. */
  readonly lookback: number;
}

/** The lookback of a node, through all that is beneath it. */
export function lookbackOf(root: PlanNode): Lookback {
  const known = new Map<PlanNode, Lookback>();
  for (const node of nodesBeneath([root])) {
    const inputs = node.inputs.map((input) => known.get(input) as Lookback);
    const starts = node.kind === 'row' ? node.starts : undefined;
    const warmUps = starts === 'at once' ? [] : inputs.map(({ warmUp }) => warmUp);
    const own = node.kind === 'series' ? node : { warmUp: 0, lookback: node.kind === 'script' ? Infinity : 0 };
    known.set(node, {
      warmUp: own.warmUp + (starts === 'earliest' ? Math.min(...warmUps) : Math.max(0, ...warmUps)),
      lookback: own.lookback + Math.max(0, ...inputs.map(({ lookback }) => lookback)),
    });
  }
  return known.get(root) as Lookback;
}
