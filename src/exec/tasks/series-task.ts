import type { Runtime } from '../../wasm/runtime.js';
import { moveTile, type Source, type Strand } from './strand.js';
import { type Runnable, runTile, TILE_ROWS } from './tile.js';

/** Runs a stage by id over the series of one block. */
export interface SeriesTask {
  readonly kind: 'series';
  readonly program: Runnable;
  /** The rows of each series. */
  readonly lengths: Int32Array;
  /** One for each of the program's loads. */
  readonly reads: readonly Source[];
  /** For each of the program's stores, everywhere that it goes. */
  readonly writes: readonly (readonly Strand[])[];
  /** The slot that holds the state of each series in turn. The task starts from it, and advances it. */
  readonly state?: number;
}

/** Long series are taken in slices, so that the slices of all lanes have no more rows than this, and fit in cache. */
const MOST_ROWS = 24_576;
const MOST_SERIES = 2048;

export function runSeriesTask(runtime: Runtime, task: SeriesTask, arrays: readonly Float64Array[]): void {
  const { program, lengths } = task;
  const slice = Math.max(
    Math.floor(MOST_ROWS / Math.min(program.lanes, Math.max(4, lengths.length))),
    program.leastRows,
  );
  // Series that must be whole are not waited for to fill the lanes, since each may be of any length.
  const lanes = slice === Infinity ? 1 : program.lanes;
  const kept = task.state === undefined ? undefined : arrays[task.state];

  for (let first = 0, last = 0; first < lengths.length; first = last) {
    let [rows, longest] = [0, 0];
    while (last < lengths.length && last - first < MOST_SERIES && (rows < TILE_ROWS || (last - first) % lanes > 0)) {
      rows += Math.min(lengths[last], slice);
      longest = Math.max(longest, lengths[last++]);
    }
    runtime.scoped(() => {
      const size = (last - first) * program.stateSize;
      const own = kept?.subarray(first * program.stateSize, last * program.stateSize);
      const state = own || longest > slice ? runtime.place(own ?? new Float64Array(size)) : 0;
      const starts = new Int32Array(last - first + 1);
      for (let from = 0; from < longest; from += slice) {
        for (let series = first; series < last; series++) {
          starts[series - first + 1] = starts[series - first] + Math.max(0, Math.min(lengths[series] - from, slice));
        }
        const tile = { first, from, starts };
        runTile(runtime, program, starts, state, (kind, index, address) => {
          const [memory, base, source] = [runtime.f64, address / 8, task.reads[index]];
          if (kind === 'store')
            for (const strand of task.writes[index]) moveTile(strand, arrays, tile, memory, base, false);
          else if ('pieces' in source) moveTile(source, arrays, tile, memory, base, true);
          else
            for (let i = 0; i < last - first; i++)
              memory.fill(source.each[first + i], base + starts[i], base + starts[i + 1]);
        });
      }
      own?.set(runtime.f64.subarray(state / 8, state / 8 + size));
    });
  }
}
