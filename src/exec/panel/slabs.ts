import { Column } from '../../column/column.js';
import { flatten } from '../../column/flatten.js';
import { ranksOf } from '../../column/ranks.js';
import { type Block, type Panel, startsOf, total } from './panel.js';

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

type RunVisitor = (block: number, series: number, first: number, length: number) => void;

/** Gives the number of distinct times, and a way to visit each run of consecutive ones in each series. */
function runsOf({ blocks, time }: Panel): [times: number, forEachRun: (visit: RunVisitor) => void] {
  const calendars = [...new Set(blocks.flatMap(({ parts }) => parts.map(({ segment }) => segment.calendar)))];
  const merged = calendars.length > 1 ? ranksOf(flatten(new Column(time.type, calendars))) : undefined;
  const offsets = startsOf(Int32Array.from(calendars, ({ values }) => values.length));

  const visitBlock = ({ ids, parts }: Block, block: number, visit: RunVisitor): void => {
    const maps = parts.map(({ segment }) => merged?.ranks.subarray(offsets[calendars.indexOf(segment.calendar)]));
    for (let series = 0; series < ids.values.length; series++) {
      for (let part = 0; part < parts.length; part++) {
        const { segment, starts, counts } = parts[part];
        const [{ ticks }, map] = [segment, maps[part]];
        const end = starts[series] + counts[series];
        for (let row = starts[series], stop = end; row < end; row = stop) {
          // Ticks only rise, so a run is consecutive if its two ends are as far apart as its rows.
          const shift = (map ? map[ticks[row]] : ticks[row]) - row;
          stop = (map ? map[ticks[end - 1]] : ticks[end - 1]) - (end - 1) === shift ? end : row + 1;
          while (stop < end && (map ? map[ticks[stop]] : ticks[stop]) - stop === shift) stop++;
          visit(block, series, row + shift, stop - row);
        }
      }
    }
  };
  const times = (merged?.distinct ?? calendars[0])?.values.length ?? 0;
  return [times, (visit) => void blocks.forEach((block, index) => void visitBlock(block, index, visit))];
}

function cut(panel: Panel, wanted: number): Slab[] {
  const [times, forEachRun] = runsOf(panel);
  const differences = new Int32Array(times + 1);
  let rows = 0;
  forEachRun((_block, _series, first, length) => {
    differences[first]++;
    differences[first + length]--;
    rows += length;
  });

  const count = Math.max(1, Math.min(wanted, Math.floor(times / LEAST_TIMES)));
  const slabOf = new Int32Array(times);
  const edges = [0];
  for (let tick = 0, width = 0, before = 0; tick < times; tick++) {
    if (before > 0 && before < rows && before >= (rows * edges.length) / count) edges.push(tick);
    slabOf[tick] = edges.length - 1;
    width += differences[tick];
    before += width;
  }
  edges.push(times);

  // A task by id is sent the counts and starts of all its shares. In one buffer they cost one copy.
  const tables = panel.blocks.map(({ ids }) => new Int32Array(2 * edges.length * ids.values.length));
  const drafts = edges.slice(1).map((_, slab) =>
    panel.blocks.map(
      (
        {
          ids: {
            values: { length },
          },
        },
        block,
      ) => {
        const [counts, starts] = [2 * slab, 2 * slab + 1].map((row) =>
          tables[block].subarray(row * length, (row + 1) * length),
        );
        return { runs: [] as number[], counts, starts };
      },
    ),
  );
  forEachRun((block, series, first, length) => {
    for (let tick = first; tick < first + length; ) {
      const slab = slabOf[tick];
      const { runs, counts } = drafts[slab][block];
      const [start, size] = [tick - edges[slab], Math.min(first + length, edges[slab + 1]) - tick];
      const last = runs.length - 3;
      if (last >= 0 && runs[last] === start && runs[last + 1] === size) runs[last + 2]++;
      else runs.push(start, size, 1);
      counts[series] += size;
      tick += size;
    }
  });

  return drafts.map((shares, slab) => {
    const runStarts = [0];
    for (const share of shares) runStarts.push(runStarts[runStarts.length - 1] + share.runs.length);
    const runs = new Int32Array(runStarts[shares.length]);
    for (const [block, share] of shares.entries()) runs.set(share.runs, runStarts[block]);
    for (const { counts, starts } of shares) starts.set(startsOf(counts));
    return {
      times: edges[slab + 1] - edges[slab],
      shares: shares.map(({ counts, starts }) => ({ counts, starts, rows: total(counts) })),
      runs,
      runStarts,
    };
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
