import type { Query } from './query';

const MOST_IDS = 40;
const MOST_TIMES = 126;

/** The deciles of some ids at the last few times, a row for each id. Zero is missing. */
export interface Heat {
  readonly ids: string[];
  readonly times: number[];
  readonly deciles: Uint8Array[];
}

/** Rows of the newest values that are evenly spread from the top decile to the bottom one, then any with none. */
export function sampleRows({ newest }: Query): number[] {
  const { id, value, decile } = newest();
  const rows = [...id.keys()].filter((row) => decile[row] > 0);
  rows.sort((a, b) => decile[a] - decile[b] || value[b] - value[a]);
  if (rows.length <= MOST_IDS) return [...new Set([...rows, ...id.keys()])].slice(0, MOST_IDS);
  return Array.from({ length: MOST_IDS }, (_, i) => rows[Math.round((i * (rows.length - 1)) / (MOST_IDS - 1))]);
}

/** The heat map of the ids in some rows of the newest values. */
export function heatOf(query: Query, rows: readonly number[]): Heat {
  const timelines = rows.map((row) => query.timeline(row, MOST_TIMES));
  const times = [...new Set(timelines.flatMap(({ time }) => time))].sort((a, b) => a - b).slice(-MOST_TIMES);
  const deciles = timelines.map(({ time, decile }) => {
    const byTime = new Map(time.map((at, i) => [at, decile[i]]));
    return Uint8Array.from(times, (at) => byTime.get(at) ?? 0);
  });
  return { ids: rows.map((row) => query.newest().id[row]), times, deciles };
}
