import { isJavaScript } from '../plan/cost.js';
import { exchangeColumnsOf } from '../plan/exchange.js';
import { cutStages, type Stage } from '../plan/stages.js';
import { type Band, bandsOf } from './bands.js';
import { bytesPerRow, Exchange } from './exchange.js';
import { isLightFirstQuery } from './first-query.js';
import { type Panel, rowsOf, total } from './panel/panel.js';
import type { Context, NodeRequest, Outcome } from './request.js';
import { Run } from './run.js';
import { CALLING_THREAD, type Cost } from './runner.js';
import type { Job, TaskBuffer } from './tasks/job.js';

/** So many steps take about as long as handing them to workers. */
const SMALL_WORK = 6e6;
/** Bands cost time, so they are only there to keep the exchange within this. */
const EXCHANGE_BYTES = 2 ** 28;
/** A first query has no exchange to use again, and touching fresh memory costs more than bands do. */
const FIRST_EXCHANGE_BYTES = 20 * 2 ** 20;

function costOf(stages: readonly Stage[], rows: number, resumed: number, requests: readonly NodeRequest[]): Cost {
  const steps = total(stages.map(({ program }) => rows * program.weight + resumed * program.resumeSteps));
  const exchanged = rows * total(stages.map(({ exchanges }) => exchanges.length));
  const wanted = total(requests.flatMap((request) => request.rows.map(({ counts }) => total(counts))));
  return { steps, bytes: Float64Array.BYTES_PER_ELEMENT * (exchanged + wanted) };
}

/** Computes nodes over a panel. Small work stays on the calling thread, and so does a stage with a script or a map. */
export async function execute(panel: Panel, requests: readonly NodeRequest[], context: Context): Promise<Outcome> {
  const { signal, onProgress, stages = cutStages(requests.map(({ node }) => node)) } = context;
  const rows = rowsOf(panel);
  const resumed = context.resume ? total(panel.idPartitions.map(({ ids }) => ids.values.length)) : 0;
  const cost = costOf(stages, rows, resumed, requests);
  if (context.beforeRun) await context.beforeRun(cost);
  const isSmall = cost.steps < SMALL_WORK;
  const isFirst = !isSmall && context.isStored && isLightFirstQuery(panel, stages, context.runner.threads);
  const runner = isSmall || isFirst ? CALLING_THREAD : context.runner;
  const columns = exchangeColumnsOf(stages);
  const { exchangeBytes = isFirst ? FIRST_EXCHANGE_BYTES : EXCHANGE_BYTES } = context;
  const wanted = Math.ceil((rows * bytesPerRow(columns)) / exchangeBytes);
  const bands = bandsOf(panel, stages, runner.threads, wanted);
  const tasksOf = ({ by, writes }: Stage, { timePartitions }: Band): number =>
    writes.length > 0 ? (by === 'id' ? panel.idPartitions : timePartitions).length : 0;
  const tasks = total(bands.flatMap((band) => stages.map((stage) => tasksOf(stage, band))));
  const valuesOf = (buffers: TaskBuffer[]): Float64Array[] => buffers.map(({ values }) => values as Float64Array);

  return runner.retrying(async () => {
    const run = new Run(panel, stages, requests, context);
    const lastJobs: Job[] = [];
    let done = 0;
    for (const band of bands) {
      const exchange = new Exchange(band, columns, runner.threads);
      for (const [level, { program }] of stages.entries()) {
        signal?.throwIfAborted();
        const where = program.instructions.some(isJavaScript) ? CALLING_THREAD : runner;
        const jobs = run.jobs(level, exchange);
        await where.run(jobs, signal, () => onProgress?.({ done: ++done, total: tasks }));
        if (level === stages.length - 1) for (const job of jobs) lastJobs.push(job);
      }
      exchange.release();
    }
    const { by, writes } = stages[stages.length - 1];
    const reduced = ({ node }: NodeRequest) =>
      lastJobs.map(({ result }) => (result as Float64Array[])[writes.indexOf(node)]);
    if (by === 'time') return { values: requests.map(reduced), states: [] };
    return { values: run.results.map(valuesOf), states: run.states.map(valuesOf) };
  });
}
