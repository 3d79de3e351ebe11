import type { Kind, Newest } from './query';
import type { Timeline } from './timelines';

const MOST_IDS = 40;
const MOST_TIMES = 126;

/** Some ids at the last few times, a row for each id. A cell is a decile or, for a condition, 1 if it held and 2 if not. Zero is missing. */
export interface Heat {
  readonly ids: string[];
  readonly times: number[];
  readonly cells: Uint8Array[];
}

/** Ids that are evenly spread from the top decile to the bottom one, or the first that pass a condition. Others fill up. */
export function sampleIds({ id, value, decile }: Newest, kind: Kind): string[] {
  const rows = [...id.keys()].filter((row) => (kind === 'condition' ? value : decile)[row] > 0);
  rows.sort((a, b) => decile[a] - decile[b] || value[b] - value[a]);
  const sample =
    rows.length <= MOST_IDS || kind === 'condition'
      ? [...new Set([...rows, ...id.keys()])].slice(0, MOST_IDS)
      : Array.from({ length: MOST_IDS }, (_, i) => rows[Math.round((i * (rows.length - 1)) / (MOST_IDS - 1))]);
  return sample.map((row) => id[row]);
}

/** The heat map of some ids. */
export function heatOf(ids: string[], timelineOf: (id: string, rows: number) => Timeline, kind: Kind): Heat {
  const timelines = ids.map((id) => timelineOf(id, MOST_TIMES));
  const times = [...new Set(timelines.flatMap(({ time }) => time))].sort((a, b) => a - b).slice(-MOST_TIMES);
  const cells = timelines.map(({ time, value, decile }) => {
    const byTime = new Map(time.map((at, i) => [at, kind === 'condition' ? 2 - value[i] : decile[i]]));
    return Uint8Array.from(times, (at) => byTime.get(at) ?? 0);
  });
  return { ids, times, cells };
}
