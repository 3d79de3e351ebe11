import type { Market } from '../market';

/** The work that is timed, as formulas. */
export const JOBS = {
  'Deciles of RSI': 'DECILE(RSI(Price, 14))',
  'Deciles of a 20-day return': 'DECILE(ROC(Price, 20))',
  'Deciles of price': 'DECILE(Price)',
  'A 20-day average': 'SMA(Price, 20)',
};

/** The name of a job. */
export type Job = keyof typeof JOBS;

/** One library's way to do one job. */
export interface Attempt {
  /** What is timed: a result for every row, in the library's own form. */
  run(): unknown;
  /** The same results in order of id and date, to check against the others. */
  values(): Promise<ArrayLike<number | null | undefined>>;
}

/** A library, with the market loaded. */
export interface Contender {
  /** Undefined if it has no way to do the job. */
  attempt(job: Job): Attempt | undefined;
  close?(): Promise<unknown>;
}

/** What every library starts from. Ids and dates are integers, which is the quickest form for them all. */
export function columnsOf({ Price }: Market, days: number) {
  const rows = new Int32Array(Price.length);
  return { id: rows.map((_, row) => row / days), date: rows.map((_, row) => row % days), Price };
}

/** The columns of the benchmark. */
export type Columns = ReturnType<typeof columnsOf>;
