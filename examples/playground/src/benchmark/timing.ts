import { Bench } from 'tinybench';

/** Warm-up ends after this many rounds in a row that are no quicker, by a margin, than the best before them. */
const STEADY_ROUNDS = 2;
const MARGIN = 0.95;
/** Or after this long, by when a compiler has had time for anything. */
const LONGEST_WARM_UP_MS = 10_000;

/** Firefox's clock counts whole milliseconds, so quick jobs are timed in batches of about this length. */
const BATCH_MS = 20;

async function latencyOf(run: () => unknown, least: { time: number; iterations: number }) {
  const [{ result }] = await new Bench({ ...least, warmup: false, throws: true }).add('', run, { async: true }).run();
  if (!('latency' in result)) throw new Error(`Timing ended as ${result.state}.`);
  return result.latency;
}

/** Repeats a round, which gives a time, until times stop falling, and gives the best. Browsers optimise in the background. */
export async function warmUp(round: () => Promise<number>): Promise<number> {
  const deadline = performance.now() + LONGEST_WARM_UP_MS;
  let best = Infinity;
  for (let steady = 0; steady < STEADY_ROUNDS && performance.now() < deadline; ) {
    const ms = await round();
    steady = ms < MARGIN * best ? 0 : steady + 1;
    best = Math.min(best, ms);
  }
  return best;
}

/** The median time of a job once it is warm. */
export async function settledMs(run: () => unknown): Promise<number> {
  const roughMs = await warmUp(async () => (await latencyOf(run, { time: 100, iterations: 3 })).mean);
  const runs = Math.ceil(BATCH_MS / roughMs);
  const batch = async (): Promise<void> => {
    for (let i = 0; i < runs; i++) await run();
  };
  return (await latencyOf(batch, { time: 200, iterations: 5 })).p50 / runs;
}
