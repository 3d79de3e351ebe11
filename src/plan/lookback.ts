import { type Step, stepsOf } from './node.js';

/** How much history a result needs, in rows without gaps. */
export interface Lookback {
  /** How many rows at the start of a series have no result. */
  readonly warmUp: number;
  /** How many earlier rows can move a result by more than a rounding error. Infinity if all of them. */
  readonly lookback: number;
}

/** The lookback of a step, through all that is beneath it. */
export function lookbackOf(root: Step): Lookback {
  const known = new Map<Step, Lookback>();
  for (const step of stepsOf([root])) {
    const inputs = step.inputs.map((input) => known.get(input) as Lookback);
    const starts = step.kind === 'row' ? step.starts : undefined;
    const warmUps = starts === 'at once' ? [] : inputs.map(({ warmUp }) => warmUp);
    const own = step.kind === 'series' ? step : { warmUp: 0, lookback: step.kind === 'script' ? Infinity : 0 };
    known.set(step, {
      warmUp: own.warmUp + (starts === 'earliest' ? Math.min(...warmUps) : Math.max(0, ...warmUps)),
      lookback: own.lookback + Math.max(0, ...inputs.map(({ lookback }) => lookback)),
    });
  }
  return known.get(root) as Lookback;
}
