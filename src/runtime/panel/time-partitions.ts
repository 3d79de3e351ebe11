import type { RunTable } from '../tasks/fragments.js';
import type { Panel } from './panel.js';
import { type Runs, runsOf } from './runs.js';

/** All rows in a range of times: the unit of work by time. */
export interface TimePartition {
  /** How many distinct times it spans. */
  readonly times: number;
  /** The rows of each id partition's piece of it. They are laid out series by series. */
  readonly sizes: readonly number[];
  /** The times of every piece's rows, as the runs of assembly/kernels/transpose.ts. */
  readonly runs: Int32Array;
  /** Where each piece's runs begin in `runs`, and then where the last ones end. */
  readonly runStarts: readonly number[];
}

/** A panel cut by time. */
export interface TimeCut {
  readonly timePartitions: readonly TimePartition[];
  /** For each id partition, where its series are in its piece of each time partition. */
  readonly runTables: readonly RunTable[];
}

/** With fewer times than this in a time partition, moving rows costs more than the threads gain. */
const LEAST_TIMES = 8;

/** The first time of each time partition and then the number of times, and the time partition of each time. */
function edgesOf(runs: Runs, wanted: number): [edges: number[], timePartitionOf: Int32Array] {
  const differences = new Int32Array(runs.times + 1);
  let rows = 0;
  runs.each((_idPartition, _series, first, length, repeats) => {
    differences[first] += repeats;
    differences[first + length] -= repeats;
    rows += length * repeats;
  });
  const count = Math.max(1, Math.min(wanted, Math.floor(runs.times / LEAST_TIMES)));
  const timePartitionOf = new Int32Array(runs.times);
  const edges = [0];
  for (let timeIndex = 0, width = 0, before = 0; timeIndex < runs.times; timeIndex++) {
    if (before > 0 && before < rows && before >= (rows * edges.length) / count) edges.push(timeIndex);
    timePartitionOf[timeIndex] = edges.length - 1;
    width += differences[timeIndex];
    before += width;
  }
  return [[...edges, runs.times], timePartitionOf];
}

/** A piece while its runs are being listed. */
interface Draft {
  readonly runs: number[];
  rows: number;
}

/** Runs as they are or, if they have few rows each, as one list of times. */
function shortest(runs: number[], rows: number): number[] {
  if (rows >= 2 * runs.length || rows === 0) return runs;
  const listed = [0, 0, rows];
  for (let run = 0; run < runs.length; run += 3) {
    for (let row = 0; row < runs[run + 1] * runs[run + 2]; row++) listed.push(runs[run] + (row % runs[run + 1]));
  }
  return listed;
}

function timePartitionFrom(drafts: readonly Draft[], times: number): TimePartition {
  const lists = drafts.map(({ runs, rows }) => shortest(runs, rows));
  const runStarts = [0];
  for (const { length } of lists) runStarts.push(runStarts[runStarts.length - 1] + length);
  const runs = new Int32Array(runStarts[drafts.length]);
  for (const [idPartition, list] of lists.entries()) runs.set(list, runStarts[idPartition]);
  return { times, sizes: drafts.map(({ rows }) => rows), runs, runStarts };
}

/** Gives `size` more rows to each of some neighbouring series, from entry `at`, after the `rows` that their piece has. */
function addRows({ starts, counts, stride }: RunTable, at: number, repeats: number, size: number, rows: number): void {
  for (const end = at + repeats * stride; at < end; at += stride, rows += size) {
    starts[at] = rows - counts[at];
    counts[at] += size;
  }
}

function cut(panel: Panel, wanted: number): TimeCut {
  const all = runsOf(panel);
  const [edges, timePartitionOf] = edgesOf(all, wanted);
  const ends = edges.slice(1);
  const widths = panel.idPartitions.map(({ ids }) => ids.values.length);
  const drafts = ends.map(() => widths.map((): Draft => ({ runs: [], rows: 0 })));
  const runTables = widths.map((width) => ({
    starts: new Int32Array(width * ends.length),
    counts: new Int32Array(width * ends.length),
    stride: ends.length,
  }));
  all.each((idPartition, series, first, length, repeats) => {
    for (let timeIndex = first; timeIndex < first + length; ) {
      const timePartition = timePartitionOf[timeIndex];
      const draft = drafts[timePartition][idPartition];
      const { runs } = draft;
      const start = timeIndex - edges[timePartition];
      const size = Math.min(first + length, ends[timePartition]) - timeIndex;
      const last = runs.length - 3;
      if (last >= 0 && runs[last] === start && runs[last + 1] === size) runs[last + 2] += repeats;
      else runs.push(start, size, repeats);
      addRows(runTables[idPartition], series * ends.length + timePartition, repeats, size, draft.rows);
      draft.rows += size * repeats;
      timeIndex += size;
    }
  });
  return { timePartitions: drafts.map((own, i) => timePartitionFrom(own, ends[i] - edges[i])), runTables };
}

const known = new WeakMap<Panel, Map<number, TimeCut>>();

/** A panel cut into about `wanted` time partitions of equal size. It is remembered for as long as the panel lives. */
export function cutByTime(panel: Panel, wanted: number): TimeCut {
  const cuts = known.get(panel) ?? new Map<number, TimeCut>();
  const found = cuts.get(wanted) ?? cut(panel, wanted);
  known.set(panel, cuts.set(wanted, found));
  return found;
}
