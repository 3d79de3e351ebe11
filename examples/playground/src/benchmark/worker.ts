// Runs the comparison away from the page. The libraries are all downloaded first, so that a failure shows at once.
import { expose } from 'comlink';
import { generateMarket, type MarketSize } from '../market';
import { type Attempt, type Columns, type Contender, columnsOf, JOBS, type Job } from './jobs';
import { BASELINE, LIBRARIES, type Library, type Outcome, THREADED } from './outcomes';
import { quantframe } from './quantframe';
import { settledMs } from './timing';

type Opener = (columns: Columns) => Contender | Promise<Contender>;

const DOWNLOADS: Record<Library, (onProgress: () => void) => Promise<Opener>> = {
  [BASELINE]: async () => (columns) => quantframe(columns, 1),
  [THREADED]: async () => (columns) => quantframe(columns, navigator.hardwareConcurrency),
  Arquero: async () => (await import('./arquero')).arquero,
  'DuckDB-wasm': async (onProgress) => (await import('./duckdb')).downloadDuckdb(onProgress),
};

type Values = ArrayLike<number | null | undefined>;

function agree(ours: Values, theirs: Values): boolean {
  const same = (row: number): boolean => {
    const [a, b] = [ours[row] ?? Number.NaN, theirs[row] ?? Number.NaN];
    return Object.is(a, b) || Math.abs(a - b) <= 1e-9 * Math.abs(a);
  };
  return ours.length === theirs.length && Array.prototype.every.call(ours, (_, row) => same(row));
}

/** What the page hears of a run. */
export interface Listener {
  /** Called when a library starts to load, and as more of it arrives. */
  loading(library: Library): unknown;
  loaded(): unknown;
  record(library: Library, job: Job, outcome: Outcome): unknown;
}

/** Times each job in each library, once its results have matched the first library's. */
async function compare(size: MarketSize, listener: Listener) {
  const columns = columnsOf(generateMarket(size), size.days);
  const expected: Partial<Record<Job, Values>> = {};
  const outcomeOf = async (job: Job, attempt: Attempt | undefined): Promise<Outcome> => {
    if (!attempt) return 'unable';
    const values = await attempt.values();
    return agree((expected[job] ??= values), values) ? settledMs(attempt.run) : 'differs';
  };
  const openers = new Map<Library, Opener>();
  for (const library of LIBRARIES) {
    await listener.loading(library);
    openers.set(library, await DOWNLOADS[library](() => listener.loading(library)));
  }
  for (const [library, open] of openers) {
    await listener.loading(library);
    const contender = await open(columns);
    await listener.loaded();
    for (const job of Object.keys(JOBS) as Job[]) {
      await listener.record(library, job, await outcomeOf(job, contender.attempt(job)));
    }
    await contender.close?.();
  }
}

/** What the page can ask of the worker. */
export type Compare = typeof compare;

expose(compare);
