import { type Panel, startsOf, total } from './panel.js';
import { type Runs, runsOf } from './runs.js';

/** The rows that one block has in one slab. They are laid out series by series. */
export interface Share {
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly rows: number;
}

/** All rows in a range of times: the unit of work by time. */
export interface Slab {
  /** How many distinct times it spans. */
  readonly times: number;
  /** One for each block. */
  readonly shares: readonly Share[];
  /** The times of every share's rows, as the runs of assembly/kernels/transpose.ts. */
  readonly runs: Int32Array;
  /** Where each share's runs begin in `runs`, and then where the last ones end. */
  readonly runStarts: readonly number[];
}

/** With fewer times than this in a slab, moving rows costs more than the threads gain. */
const LEAST_TIMES = 8;

/** The first time of each slab and then the number of times, and the slab of each time. */
function edgesOf(runs: Runs, wanted: number): [edges: number[], slabOf: Int32Array] {
  const differences = new Int32Array(runs.times + 1);
  let rows = 0;
  runs.each((_block, _series, first, length) => {
    differences[first]++;
    differences[first + length]--;
    rows += length;
  });
  const count = Math.max(1, Math.min(wanted, Math.floor(runs.times / LEAST_TIMES)));
  const slabOf = new Int32Array(runs.times);
  const edges = [0];
  for (let tick = 0, width = 0, before = 0; tick < runs.times; tick++) {
    if (before > 0 && before < rows && before >= (rows * edges.length) / count) edges.push(tick);
    slabOf[tick] = edges.length - 1;
    width += differences[tick];
    before += width;
  }
  return [[...edges, runs.times], slabOf];
}

/** A share while its runs are being listed. */
interface Draft extends Omit<Share, 'rows'> {
  readonly runs: number[];
}

/** A block's draft for each slab. A task by id is sent all their counts and starts: in one buffer that is one copy. */
function draftsOf(series: number, slabs: number): Draft[] {
  const table = new Int32Array(2 * slabs * series);
  const row = (index: number): Int32Array => table.subarray(index * series, (index + 1) * series);
  return Array.from({ length: slabs }, (_, slab) => ({ runs: [], counts: row(2 * slab), starts: row(2 * slab + 1) }));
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

function slabFrom(drafts: readonly Draft[], times: number): Slab {
  for (const { counts, starts } of drafts) starts.set(startsOf(counts));
  const shares = drafts.map(({ counts, starts }) => ({ counts, starts, rows: total(counts) }));
  const lists = drafts.map(({ runs }, block) => shortest(runs, shares[block].rows));
  const runStarts = [0];
  for (const { length } of lists) runStarts.push(runStarts[runStarts.length - 1] + length);
  const runs = new Int32Array(runStarts[drafts.length]);
  for (const [block, list] of lists.entries()) runs.set(list, runStarts[block]);
  return { times, shares, runs, runStarts };
}

function cut(panel: Panel, wanted: number): Slab[] {
  const all = runsOf(panel);
  const [edges, slabOf] = edgesOf(all, wanted);
  const drafts = panel.blocks.map(({ ids }) => draftsOf(ids.values.length, edges.length - 1));
  all.each((block, series, first, length) => {
    for (let tick = first; tick < first + length; ) {
      const slab = slabOf[tick];
      const { runs, counts } = drafts[block][slab];
      const [start, size] = [tick - edges[slab], Math.min(first + length, edges[slab + 1]) - tick];
      const last = runs.length - 3;
      if (last >= 0 && runs[last] === start && runs[last + 1] === size) runs[last + 2]++;
      else runs.push(start, size, 1);
      counts[series] += size;
      tick += size;
    }
  });
  return edges.slice(1).map((end, slab) => {
    const ofSlab = drafts.map((ofBlock) => ofBlock[slab]);
    return slabFrom(ofSlab, end - edges[slab]);
  });
}

const known = new WeakMap<Panel, Map<number, Slab[]>>();

/** A panel cut by time into about `wanted` slabs of equal size. It is remembered for as long as the panel lives. */
export function slabsOf(panel: Panel, wanted: number): readonly Slab[] {
  const cuts = known.get(panel) ?? new Map<number, Slab[]>();
  const slabs = cuts.get(wanted) ?? cut(panel, wanted);
  known.set(panel, cuts.set(wanted, slabs));
  return slabs;
}
