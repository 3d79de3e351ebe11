import { isSmall, type Step } from './node.js';
import { isSource, type Stage } from './stages.js';

/** Where values wait between stages: in a column of doubles, or in a column of bytes if they are small. */
export interface Places {
  readonly columnOf: ReadonlyMap<Step, number>;
  readonly doubles: number;
  readonly bytes: number;
}

/** Gives a column to each step that is handed on. A column is used again once its values have had their last load. */
export function placesOf(stages: readonly Stage[]): Places {
  const lastReader = new Map<Step, Stage>();
  for (const stage of stages)
    for (const step of stage.reads) if (stage.by === 'time' || !isSource(step)) lastReader.set(step, stage);

  const columnOf = new Map<Step, number>();
  const [doubles, bytes] = [0, 1].map(() => ({ count: 0, free: [] as number[] }));
  for (const stage of stages) {
    for (const instruction of stage.program.instructions) {
      if (!('register' in instruction)) continue;
      const loads = instruction.kind === 'load';
      const step = (loads ? stage.reads : stage.writes)[instruction.index];
      const columns = isSmall(step) ? bytes : doubles;
      if (loads && lastReader.get(step) === stage) columns.free.push(columnOf.get(step) as number);
      if (!loads && stage.handsOn.includes(step)) columnOf.set(step, columns.free.pop() ?? columns.count++);
    }
  }
  return { columnOf, doubles: doubles.count, bytes: bytes.count };
}
