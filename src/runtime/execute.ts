import { isJavaScript } from '../plan/cost.js';
import { cutStages, type Stage } from '../plan/stages.js';
import { isLightFirstQuery } from './first-query.js';
import { type Panel, rowsOf, total } from './panel/panel.js';
import { timePartitionsOf } from './panel/time-partitions.js';
import type { Context, NodeRequest, Outcome } from './request.js';
import { Run } from './run.js';
import { CALLING_THREAD, type Cost } from './runner.js';
import type { Job, TaskBuffer } from './tasks/job.js';

/** So many steps take about as long as handing them to workers. */
const SMALL_WORK = 6e6;
/** The values that a time partition should hold, so that it stays in the last level of cache. */
const TIME_PARTITION_VALUES = 1 << 21;
const MOST_TIME_PARTITIONS = 32;

function costOf(stages: readonly Stage[], rows: number, resumed: number, requests: readonly NodeRequest[]): Cost {
  const steps = total(stages.map(({ program }) => rows * program.weight + resumed * program.resumeSteps));
  const exchanged = rows * total(stages.map(({ exchanges }) => exchanges.length));
  const wanted = total(requests.flatMap((request) => request.rows.map(({ counts }) => total(counts))));
  return { steps, bytes: Float64Array.BYTES_PER_ELEMENT * (exchanged + wanted) };
}

function timePartitionCount(stages: readonly Stage[], rows: number, threads: number): number {
  const width = Math.max(1, ...stages.map(({ by, program }) => (by === 'time' ? program.registers : 0)));
  const forCache = Math.min(
    2 ** Math.ceil(Math.log2(1 + (rows * width) / TIME_PARTITION_VALUES)),
    MOST_TIME_PARTITIONS,
  );
  return Math.max(forCache, threads > 1 ? 4 * threads : 1);
}

/** Computes nodes over a panel. Small work stays on the calling thread, and so does a stage with a script or a map. */
export async function execute(panel: Panel, requests: readonly NodeRequest[], context: Context): Promise<Outcome> {
  const { signal, onProgress, stages = cutStages(requests.map(({ node }) => node)) } = context;
  const rows = rowsOf(panel);
  const resumed = context.resume ? total(panel.idPartitions.map(({ ids }) => ids.values.length)) : 0;
  const cost = costOf(stages, rows, resumed, requests);
  if (context.beforeRun) await context.beforeRun(cost);
  const staysHere =
    cost.steps < SMALL_WORK || (context.isStored && isLightFirstQuery(panel, stages, context.runner.threads));
  const runner = staysHere ? CALLING_THREAD : context.runner;
  const timePartitions =
    stages.length > 1 ? timePartitionsOf(panel, timePartitionCount(stages, rows, runner.threads)) : [];
  const tasks = total(
    stages.map(({ by, writes }) =>
      writes.length > 0 ? (by === 'id' ? panel.idPartitions : timePartitions).length : 0,
    ),
  );
  const valuesOf = (buffers: TaskBuffer[]): Float64Array[] => buffers.map(({ values }) => values as Float64Array);

  return runner.retrying(async () => {
    const run = new Run(
      panel,
      timePartitions,
      stages,
      requests,
      context,
      context.runner.threads > 1 && cost.steps >= SMALL_WORK,
    );
    let done = 0;
    let jobs: Job[] = [];
    for (const [level, { program }] of stages.entries()) {
      signal?.throwIfAborted();
      const where = program.instructions.some(isJavaScript) ? CALLING_THREAD : runner;
      jobs = run.jobs(level);
      await where.run(jobs, signal, () => onProgress?.({ done: ++done, total: tasks }));
    }
    run.release();
    const { by, writes } = stages[stages.length - 1];
    const reduced = ({ node }: NodeRequest) =>
      jobs.map(({ result }) => (result as Float64Array[])[writes.indexOf(node)]);
    if (by === 'time') return { values: requests.map(reduced), states: [] };
    return { values: run.results.map(valuesOf), states: run.states.map(valuesOf) };
  });
}
