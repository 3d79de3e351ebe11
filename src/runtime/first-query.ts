import { isLong } from '../plan/cost.js';
import { isSource, type Stage } from '../plan/stages.js';
import { lengthsOf, type Panel, type Segment, total } from './panel/panel.js';
import { largestTileSteps } from './program/run-program.js';

/** The steps that it takes to write a double to memory that the process has not touched before. */
const FRESH_STEPS = 12;

/** The first segment of each stored panel that has had a large query. */
const queried = new WeakSet<Segment>();

/** Whether each task by id can pause often enough for the calling thread. */
function pausesOften(panel: Panel, stages: readonly Stage[]): boolean {
  const lengths = panel.idPartitions.map(lengthsOf);
  return stages.every(
    ({ by, program }) => by === 'time' || !lengths.some((own) => isLong(largestTileSteps(program, own))),
  );
}

/**
 * Notes a large query of a stored panel, and tells whether it is the first and would lose more by workers than it
 * gains. They must start, and need a large exchange and, outside Node, their own copy of each column. That pays from the
 * second query on, which many programs never make.
 */
export function isLightFirstQuery(panel: Panel, stages: readonly Stage[], threads: number): boolean {
  const segment = panel.idPartitions[0]?.parts[0]?.segment;
  if (!segment || queried.has(segment)) return false;
  queried.add(segment);
  const copied = new Set(stages.flatMap(({ reads }) => reads.filter(isSource))).size;
  const exchanged = total(stages.map(({ exchanges }) => exchanges.length));
  const gain = total(stages.map(({ program }) => program.weight)) * (1 - 1 / threads);
  return threads > 1 && gain < FRESH_STEPS * (copied + exchanged) && pausesOften(panel, stages);
}
