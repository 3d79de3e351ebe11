import { isSmall, type PlanNode } from './node.js';
import { isSource, type Stage } from './stages.js';

/** Where values wait between stages: in a column of doubles, or in a column of bytes if they are small. */
export interface ExchangeColumns {
  readonly columnOf: ReadonlyMap<PlanNode, number>;
  readonly doubles: number;
  readonly bytes: number;
}

/** Gives a column to each node that a later stage reads. A column is used again once its values have had their last load. */
export function exchangeColumnsOf(stages: readonly Stage[]): ExchangeColumns {
  const lastReader = new Map<PlanNode, Stage>();
  for (const stage of stages)
    for (const node of stage.reads) if (stage.by === 'time' || !isSource(node)) lastReader.set(node, stage);

  const columnOf = new Map<PlanNode, number>();
  const [doubles, bytes] = [0, 1].map(() => ({ count: 0, free: [] as number[] }));
  for (const stage of stages) {
    for (const instruction of stage.program.instructions) {
      if (!('register' in instruction)) continue;
      const loads = instruction.kind === 'load';
      const node = (loads ? stage.reads : stage.writes)[instruction.index];
      const columns = isSmall(node) ? bytes : doubles;
      if (loads && lastReader.get(node) === stage) columns.free.push(columnOf.get(node) as number);
      if (!loads && stage.exchanges.includes(node)) columnOf.set(node, columns.free.pop() ?? columns.count++);
    }
  }
  return { columnOf, doubles: doubles.count, bytes: bytes.count };
}
