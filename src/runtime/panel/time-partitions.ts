import { type Panel, startsOf, total } from './panel.js';
import { type Runs, runsOf } from './runs.js';

/** The rows that one id partition has in one time partition. They are laid out series by series. */
export interface ExchangeBuffer {
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly rows: number;
}

/** All rows in a range of times: the unit of work by time. */
export interface TimePartition {
  /** How many distinct times it spans. */
  readonly times: number;
  /** One for each id partition. */
  readonly buffers: readonly ExchangeBuffer[];
  /** The times of every share's rows, as the runs of assembly/kernels/transpose.ts. */
  readonly runs: Int32Array;
  /** Where each share's runs begin in `runs`, and then where the last ones end. */
  readonly runStarts: readonly number[];
}

/** With fewer times than this in a time partition, moving rows costs more than the threads gain. */
const LEAST_TIMES = 8;

/** The first time of each time partition and then the number of times, and the time partition of each time. */
function edgesOf(runs: Runs, wanted: number): [edges: number[], timePartitionOf: Int32Array] {
  const differences = new Int32Array(runs.times + 1);
  let rows = 0;
  runs.each((_idPartition, _series, first, length) => {
    differences[first]++;
    differences[first + length]--;
    rows += length;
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

/** A share while its runs are being listed. */
interface Draft extends Omit<ExchangeBuffer, 'rows'> {
  readonly runs: number[];
}

/** An id partition's draft for each time partition. A task by id is sent all their counts and starts: in one buffer that is one copy. */
function draftsOf(series: number, timePartitions: number): Draft[] {
  const table = new Int32Array(2 * timePartitions * series);
  const row = (index: number): Int32Array => table.subarray(index * series, (index + 1) * series);
  return Array.from({ length: timePartitions }, (_, timePartition) => ({
    runs: [],
    counts: row(2 * timePartition),
    starts: row(2 * timePartition + 1),
  }));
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
  for (const { counts, starts } of drafts) starts.set(startsOf(counts));
  const buffers = drafts.map(({ counts, starts }) => ({ counts, starts, rows: total(counts) }));
  const lists = drafts.map(({ runs }, idPartition) => shortest(runs, buffers[idPartition].rows));
  const runStarts = [0];
  for (const { length } of lists) runStarts.push(runStarts[runStarts.length - 1] + length);
  const runs = new Int32Array(runStarts[drafts.length]);
  for (const [idPartition, list] of lists.entries()) runs.set(list, runStarts[idPartition]);
  return { times, buffers, runs, runStarts };
}

function cut(panel: Panel, wanted: number): TimePartition[] {
  const all = runsOf(panel);
  const [edges, timePartitionOf] = edgesOf(all, wanted);
  const drafts = panel.idPartitions.map(({ ids }) => draftsOf(ids.values.length, edges.length - 1));
  all.each((idPartition, series, first, length) => {
    for (let timeIndex = first; timeIndex < first + length; ) {
      const timePartition = timePartitionOf[timeIndex];
      const { runs, counts } = drafts[idPartition][timePartition];
      const [start, size] = [
        timeIndex - edges[timePartition],
        Math.min(first + length, edges[timePartition + 1]) - timeIndex,
      ];
      const last = runs.length - 3;
      if (last >= 0 && runs[last] === start && runs[last + 1] === size) runs[last + 2]++;
      else runs.push(start, size, 1);
      counts[series] += size;
      timeIndex += size;
    }
  });
  return edges.slice(1).map((end, timePartition) => {
    const ofTimePartition = drafts.map((ofIdPartition) => ofIdPartition[timePartition]);
    return timePartitionFrom(ofTimePartition, end - edges[timePartition]);
  });
}

const known = new WeakMap<Panel, Map<number, TimePartition[]>>();

/** A panel cut by time into about `wanted` time partitions of equal size. It is remembered for as long as the panel lives. */
export function timePartitionsOf(panel: Panel, wanted: number): readonly TimePartition[] {
  const cuts = known.get(panel) ?? new Map<number, TimePartition[]>();
  const timePartitions = cuts.get(wanted) ?? cut(panel, wanted);
  known.set(panel, cuts.set(wanted, timePartitions));
  return timePartitions;
}
