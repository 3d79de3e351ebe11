// Runs the comparison away from the page. Each library is downloaded only when its turn comes.
import { expose } from 'comlink';
import { Bench } from 'tinybench';
import { generateMarket, type MarketSize } from '../market';
import { type Columns, type Contender, columnsOf, JOBS, type Job } from './jobs';
import { BASELINE, type Library, type Outcome, THREADED } from './outcomes';
import { quantframe } from './quantframe';

const LOADERS: Record<Library, (columns: Columns) => Promise<Contender>> = {
  [BASELINE]: (columns) => quantframe(columns, 1),
  [THREADED]: (columns) => quantframe(columns, navigator.hardwareConcurrency),
  Arquero: async (columns) => (await import('./arquero')).arquero(columns),
  'DuckDB-wasm': async (columns) => (await import('./duckdb')).duckdb(columns),
};

type Values = ArrayLike<number | null | undefined>;

function agree(ours: Values, theirs: Values): boolean {
  const same = (row: number): boolean => {
    const [a, b] = [ours[row] ?? Number.NaN, theirs[row] ?? Number.NaN];
    return Object.is(a, b) || Math.abs(a - b) <= 1e-9 * Math.abs(a);
  };
  return ours.length === theirs.length && Array.prototype.every.call(ours, (_, row) => same(row));
}

async function medianMs(run: () => unknown): Promise<number> {
  const bench = new Bench({ time: 400, iterations: 3, warmupTime: 200, warmupIterations: 1, throws: true });
  const [{ result }] = await bench.add('', run, { async: true }).run();
  return 'latency' in result ? result.latency.p50 : Number.NaN;
}

/** Times each job in each library, once its results have matched the first library's. */
async function compare(size: MarketSize, report: (library: Library, job: Job, outcome: Outcome) => unknown) {
  const columns = columnsOf(generateMarket(size), size.days);
  const expected: Partial<Record<Job, Values>> = {};
  for (const library of Object.keys(LOADERS) as Library[]) {
    const contender = await LOADERS[library](columns);
    for (const job of Object.keys(JOBS) as Job[]) {
      const attempt = contender.attempt(job);
      const values = await attempt?.values();
      if (!attempt || !values) await report(library, job, 'unable');
      else
        await report(library, job, agree((expected[job] ??= values), values) ? await medianMs(attempt.run) : 'differs');
    }
    await contender.close?.();
  }
}

/** What the page can ask of the worker. */
export type Compare = typeof compare;

expose(compare);
