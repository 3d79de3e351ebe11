import { isAlongTime, type Step, stepsOf } from '../plan/node.js';
import { cutStages } from '../plan/stages.js';

/** The work between two shuffles. */
export interface Leg {
  /** The rows that it needs together: those of an id, those of a time, or none. */
  readonly by: 'id' | 'time' | 'none';
  /** What comes with each row besides its keys: columns, and the results of earlier legs. */
  readonly reads: readonly Step[];
}

/** The planner's stages for `roots`. Those that are only row-wise join a neighbour, since they need no shuffle. */
export function legsOf(roots: readonly Step[], keys: readonly string[]): Leg[] {
  const done = new Set<Step>();
  const stillNeeded = (): Step[] => {
    const given = (step: Step): boolean => step.kind === 'column' || done.has(step);
    return stepsOf(roots, given).filter((step) => given(step) && !(step.kind === 'column' && keys.includes(step.name)));
  };
  const columns = stillNeeded();
  const legs: Leg[] = [];
  for (const { by, steps, reads } of cutStages(roots)) {
    const own = steps.filter((step) => step.kind !== 'constant' && !reads.includes(step));
    if (own.some((step) => step.kind === 'cross' || isAlongTime(step))) {
      legs.push({ by, reads: legs.length === 0 ? columns : stillNeeded() });
    }
    for (const step of own) done.add(step);
  }
  return legs.length > 0 ? legs : [{ by: 'none', reads: columns }];
}

/** The name under which a step's values travel. No column of a user's can have that of a result. */
export function carriedName(step: Step): string {
  return step.kind === 'column' ? step.name : `\0${step.id}`;
}

/** The same `roots`, taking each step in `reads` from the column that carries it instead of computing it. */
export function resumedFrom(reads: readonly Step[], roots: readonly Step[]): Step[] {
  const resumed = new Map<Step, Step>();
  for (const step of stepsOf(roots, (other) => reads.includes(other))) {
    const { id, type, label } = step;
    if (reads.includes(step))
      resumed.set(step, { kind: 'column', name: carriedName(step), id, type, label, inputs: [] });
    else resumed.set(step, { ...step, inputs: step.inputs.map((input) => resumed.get(input) as Step) });
  }
  return roots.map((root) => resumed.get(root) as Step);
}
