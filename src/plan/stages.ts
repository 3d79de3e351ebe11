import { isAlongTime, type Step, stepsOf } from './node.js';
import { compile, type Program } from './program.js';

/** Steps that run together, tile by tile, over rows grouped one way. */
export interface Stage {
  readonly by: 'id' | 'time';
  /** What its program loads, in order: columns, and what earlier stages handed on. */
  readonly reads: readonly Step[];
  /** What its program stores, in order. */
  readonly writes: readonly Step[];
  /** Those of `writes` that a later stage reads. */
  readonly handsOn: readonly Step[];
  /** Those of `writes` that were asked for. Only a stage by id has any. */
  readonly delivers: readonly Step[];
  readonly steps: readonly Step[];
  readonly program: Program;
}

/** Whether a step is there for the taking in any stage by id. */
export function isSource(step: Step): boolean {
  return step.kind === 'column' || step.kind === 'members';
}

/** Gives each step the earliest stage that it can run in. Even stages go by id, and odd ones by time. */
function levelsOf(steps: readonly Step[]): Map<Step, number> {
  const levels = new Map<Step, number>();
  for (const step of steps) {
    const ready = Math.max(0, ...step.inputs.map((input) => levels.get(input) as number));
    const waits = step.kind === 'cross' ? ready % 2 === 0 : isAlongTime(step) && ready % 2 === 1;
    levels.set(step, waits ? ready + 1 : ready);
  }
  // Row-wise work stays in a stage by time if a cross-section there needs it, or if all that it reads is there anyway.
  // Otherwise it waits for the next stage by id, where columns are at hand.
  const needed = new Map<number, Set<Step>>();
  for (const step of steps.toReversed()) {
    const level = levels.get(step) as number;
    const here = needed.get(level) ?? new Set();
    needed.set(level, here);
    if (step.kind === 'cross' || here.has(step)) for (const input of step.inputs) here.add(input);
  }
  for (const step of steps) {
    const level = levels.get(step) as number;
    const here = needed.get(level) as Set<Step>;
    const isThere = (input: Step): boolean =>
      input.kind === 'constant' || here.has(input) || levels.get(input) === level;
    if (level % 2 === 1 && !step.inputs.every(isThere)) levels.set(step, level + 1);
  }
  return levels;
}

/** Cuts the work for `roots` into stages, alternately by id and by time. The first and the last go by id. */
export function cutStages(roots: readonly Step[]): Stage[] {
  const steps = stepsOf(roots);
  const levels = levelsOf(steps);
  const levelOf = (step: Step): number => levels.get(step) as number;
  const deliveredAt = (step: Step): number => levelOf(step) + (levelOf(step) % 2);
  const wanted = [...new Set(roots)];
  const handedOn = new Set<Step>();
  const stages: Stage[] = [];
  for (let level = wanted.reduce((last, root) => Math.max(last, deliveredAt(root)), 0); level >= 0; level--) {
    const by = level % 2 === 0 ? 'id' : 'time';
    const delivers = wanted.filter((root) => deliveredAt(root) === level);
    const handsOn = steps.filter((step) => handedOn.has(step) && levelOf(step) === level);
    const writes = [...new Set([...delivers, ...handsOn])];
    const isRead = (step: Step): boolean => isSource(step) || (step.kind !== 'constant' && levelOf(step) < level);
    const own = stepsOf(writes, isRead);
    const reads = own.filter(isRead);
    for (const step of reads) if (by === 'time' || !isSource(step)) handedOn.add(step);
    stages.unshift({ by, reads, writes, handsOn, delivers, steps: own, program: compile(reads, writes) });
  }
  return stages;
}
