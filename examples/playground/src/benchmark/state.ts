import { signal } from '@preact/signals';
import { proxy, wrap } from 'comlink';
import type { MarketSize } from '../market';
import type { Job } from './jobs';
import { BASELINE, type Library, type Outcome } from './outcomes';
import type { Compare, Listener } from './worker';

/** The counts of series are multiples of ten, where Arquero's buckets are the same as SQL's. */
export const SIZES: Record<string, MarketSize> = {
  '500 series, 1 year': { series: 500, days: 252 },
  '1,000 series, 5 years': { series: 1000, days: 1260 },
};
/** How long a library may be loading with nothing more of it arriving. */
const STALL_SECONDS = 30;

export const size = signal(Object.values(SIZES)[0]);
export const outcomes = signal<Partial<Record<Job, Partial<Record<Library, Outcome>>>>>({});
export const running = signal<Worker>();
export const loading = signal<Library>();
export const failure = signal<string>();

let stallTimer = 0;

function fail(cause: string): void {
  const advice = 'Check the connection, and run it again.';
  failure.value = loading.value ? `${loading} did not load (${cause.replace(/\.$/, '')}). ${advice}` : cause;
  stop();
}

const listener: Listener = {
  loading(library) {
    // A call can be on its way when the run is stopped.
    if (!running.value) return;
    loading.value = library;
    clearTimeout(stallTimer);
    stallTimer = window.setTimeout(fail, 1000 * STALL_SECONDS, `nothing arrived for ${STALL_SECONDS} seconds`);
  },
  loaded() {
    loading.value = undefined;
    clearTimeout(stallTimer);
  },
  record(library, job, outcome) {
    outcomes.value = { ...outcomes.value, [job]: { ...outcomes.value[job], [library]: outcome } };
  },
};

/** Ends the run. The times so far stay. */
export function stop(): void {
  running.value?.terminate();
  running.value = undefined;
  listener.loaded();
}

/** Runs the benchmark in a new worker. */
export function start(): void {
  [outcomes.value, failure.value] = [{}, undefined];
  running.value = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  // The worker's script has quantframe in it.
  listener.loading(BASELINE);
  wrap<Compare>(running.value)(size.value, proxy(listener)).then(stop, ({ message }) => fail(message));
}
