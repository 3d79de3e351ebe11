import type { Services } from './services.js';

const BOUNDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, Infinity];

type Sample = readonly [value: number, labels?: Readonly<Record<string, string | number>>, suffix?: string];

/** One family in the text format of https://prometheus.io/docs/instrumenting/exposition_formats/. */
function family(name: string, type: string, help: string, samples: readonly Sample[]): string {
  const quoted = (text: unknown): string => String(text).replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  const lines = samples.map(([value, labels = {}, suffix = '']) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${quoted(text)}"`);
    return `quantframe_${name}${suffix}${pairs.length > 0 ? `{${pairs}}` : ''} ${value}\n`;
  });
  return `# HELP quantframe_${name} ${help}\n# TYPE quantframe_${name} ${type}\n${lines.join('')}`;
}

/** Counts of requests, and the server's state as Prometheus reads it. */
export class Metrics {
  readonly #routes = new Map<string, { statuses: Map<number, number>; buckets: number[]; seconds: number }>();

  /** Counts one request. `route` is a pattern, so that clients cannot make labels without end. */
  observe(route: string, status: number, seconds: number): void {
    const counts = this.#routes.get(route) ?? { statuses: new Map(), buckets: BOUNDS.map(() => 0), seconds: 0 };
    this.#routes.set(route, counts);
    counts.statuses.set(status, (counts.statuses.get(status) ?? 0) + 1);
    counts.seconds += seconds;
    for (let i = BOUNDS.length - 1; BOUNDS[i] >= seconds; i--) counts.buckets[i]++;
  }

  text({ versions, wal, queues, dispatcher, writes, subscriptions, snapshots, checkpoints }: Services): string {
    const requests = [...this.#routes].flatMap(([route, { statuses }]) =>
      Array.from(statuses, ([status, count]): Sample => [count, { route, status }]),
    );
    const durations = [...this.#routes].flatMap(([route, { buckets, seconds }]): Sample[] => [
      ...BOUNDS.map((le, i): Sample => [buckets[i], { route, le: le === Infinity ? '+Inf' : le }, '_bucket']),
      [seconds, { route }, '_sum'],
      [buckets.at(-1) ?? 0, { route }, '_count'],
    ]);
    const byQueue = (key: 'running' | 'waiting'): Sample[] =>
      Object.entries({ ...queues, write: writes }).map(([queue, counts]) => [counts[key], { lane: queue }]);
    const frames = versions.engine.frames.list().map((frame) => frame.describe());
    const byFrame = (key: 'rows' | 'stale' | 'badMessages'): Sample[] =>
      frames.map(({ name, [key]: value }) => [
        key === 'stale' ? Number(Boolean(value)) : Number(value),
        { frame: name },
      ]);
    return [
      family('requests_total', 'counter', 'Requests that have ended.', requests),
      family('request_seconds', 'histogram', 'From the arrival of a request to its end.', durations),
      family('requests_running', 'gauge', 'Requests that are running.', byQueue('running')),
      family('requests_waiting', 'gauge', 'Requests in a queue.', byQueue('waiting')),
      family('cache_hits_total', 'counter', 'Requests that shared an answer.', [[dispatcher.cache.hits]]),
      family('subscriptions', 'gauge', 'Open subscriptions.', [[subscriptions.size]]),
      family('live_bytes', 'gauge', 'The state of all live formulas.', [[subscriptions.stateBytes]]),
      family('snapshots', 'gauge', 'Snapshots that clients hold.', [[snapshots.size]]),
      family('epoch', 'gauge', 'The newest epoch.', [[versions.current.epoch]]),
      family('checkpoint_epoch', 'gauge', 'The epoch of the newest checkpoint.', [[checkpoints?.epoch ?? 0]]),
      family('log_up', 'gauge', 'Whether the journal or shared log works.', [[wal.problem ? 0 : 1]]),
      family('frame_rows', 'gauge', 'Rows of a frame.', byFrame('rows')),
      family('frame_stale', 'gauge', 'Whether its store or stream is failing.', byFrame('stale')),
      family('frame_bad_messages', 'gauge', 'Messages left out, up to the last thousand.', byFrame('badMessages')),
      family('resident_bytes', 'gauge', 'The memory of the process.', [[process.memoryUsage.rss()]]),
    ].join('');
  }
}
