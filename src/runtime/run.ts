import { isSmall, type Step } from '../plan/node.js';
import { type Places, placesOf } from '../plan/places.js';
import { isSource, type Stage } from '../plan/stages.js';
import { localRuntime } from '../wasm/load.js';
import { borrowArena, returnArena } from './arena.js';
import { lengthsOf, type Panel, startsOf, total } from './panel/panel.js';
import type { Slab } from './panel/time-partitions.js';
import type { Context, Request } from './request.js';
import { sourceOf } from './sources.js';
import { borrowSlot, returnSlots } from './spare-arrays.js';
import { runCrossTask, type SlabColumn } from './tasks/cross-task.js';
import { type Job, type Slot, SlotList } from './tasks/job.js';
import { runSeriesTask } from './tasks/series-task.js';
import type { Piece, Strand } from './tasks/strand.js';
import type { Runnable } from './tasks/tile.js';

/** Remembers what `make` gives for each key, so that a task holds it once, and is cheap to send. */
function once<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as V);
}

/** One attempt at running stages over a panel: it makes each stage's jobs, and holds the arrays between them. */
export class Run {
  readonly results: Slot[][];
  readonly states: Slot[][] = [];
  readonly #places: Places;
  /**
   * By block and slab, the columns that stages hand on. They share arrays, since every array is work for the garbage
   * collector each time that it changes threads.
   */
  readonly #doubles: Slot[][];
  readonly #bytes: Slot[][];
  /** The shared buffer that they lie in, if they do. */
  readonly #arena: SharedArrayBuffer | undefined;

  constructor(
    readonly panel: Panel,
    readonly slabs: readonly Slab[],
    readonly stages: readonly Stage[],
    readonly requests: readonly Request[],
    readonly context: Context,
    threaded: boolean,
  ) {
    this.results = requests.map(({ rows, packed }) => rows.map(({ counts }) => ({ length: total(counts), packed })));
    const { doubles, bytes } = (this.#places = placesOf(stages));
    const eachShare = (slotFor: (rows: number) => Slot): Slot[][] =>
      panel.blocks.map((_, block) => slabs.map(({ shares }) => slotFor(shares[block].rows)));
    const size = (8 * doubles + bytes) * total(slabs.flatMap(({ shares }) => shares.map(({ rows }) => rows)));
    const arena = (this.#arena = threaded && size > 0 ? borrowArena(size) : undefined);
    let used = 0;
    this.#doubles = eachShare((rows) => {
      const length = doubles * rows;
      return arena
        ? { length, values: new Float64Array(arena, (used += 8 * length) - 8 * length, length) }
        : borrowSlot(length);
    });
    this.#bytes = eachShare((rows) => {
      const length = bytes * rows;
      return { length, packed: true, values: arena && new Uint8Array(arena, (used += length) - length, length) };
    });
  }

  /** The jobs of a stage. Those of the stage before must have finished. */
  jobs(level: number): Job[] {
    const stage = this.stages[level];
    if (stage.writes.length === 0) return [];
    const program = this.context.codec.runnable(stage.program);
    if (stage.by === 'time') return this.slabs.map((_, slab) => this.#crossJob(stage, program, slab));
    return this.panel.blocks.map((_, block) => this.#seriesJob(level, program, block));
  }

  release(): void {
    if (this.#arena) returnArena(this.#arena);
    else returnSlots(this.#doubles.flat());
  }

  #placeOf(step: Step): [slots: Slot[][], column: number] {
    return [isSmall(step) ? this.#bytes : this.#doubles, this.#places.columnOf.get(step) as number];
  }

  #seriesJob(level: number, program: Runnable, index: number): Job {
    const [stage, block, list] = [this.stages[level], this.panel.blocks[index], new SlotList()];
    const piecesIn = once((slots: Slot[][]): Piece[] =>
      this.slabs.map(({ shares }, slab) => {
        const { starts, counts, rows } = shares[index];
        return { slot: list.add(slots[index][slab]), starts, counts, stride: rows };
      }),
    );
    const handed = (step: Step): Strand => {
      const [slots, column] = this.#placeOf(step);
      return { pieces: piecesIn(slots), column };
    };
    const delivered = (step: Step): Strand[] =>
      this.requests.flatMap((request, i) => {
        if (request.step !== step || !stage.delivers.includes(step)) return [];
        const { skips, counts } = request.rows[index];
        return { skips, pieces: [{ slot: list.add(this.results[i][index]), starts: startsOf(counts), counts }] };
      });
    const { codec, resume } = this.context;
    const lengths = lengthsOf(block);
    const reads = stage.reads.map((step) =>
      isSource(step) ? sourceOf(this.panel, block, step, codec, list) : handed(step),
    );
    const writes = stage.writes.map((step) => [
      ...delivered(step),
      ...(stage.handsOn.includes(step) ? [handed(step)] : []),
    ]);
    const length = lengths.length * program.stateSize;
    const kept = resume && { length, values: resume[level]?.[index]?.slice() ?? new Float64Array(length) };
    if (kept) (this.states[level] ??= [])[index] = kept;
    return {
      task: { kind: 'series', program, lengths, reads, writes, state: kept && list.add(kept) },
      slots: list.slots,
      routine: runSeriesTask,
      runtime: localRuntime,
    };
  }

  #crossJob(stage: Stage, program: Runnable, index: number): Job {
    const [{ times, runs, runStarts, shares }, list] = [this.slabs[index], new SlotList()];
    const piecesIn = once((slots: Slot[][]): number[] => slots.map((ofBlock) => list.add(ofBlock[index])));
    const handed = (step: Step): SlabColumn => {
      const [slots, column] = this.#placeOf(step);
      return { pieces: piecesIn(slots), column };
    };
    const task = {
      kind: 'cross',
      program,
      times,
      runs: list.add({ length: runs.length, values: runs, shared: true }),
      runStarts,
      sizes: shares.map(({ rows }) => rows),
      reads: stage.reads.map(handed),
      writes: stage.writes.map(handed),
    } as const;
    return { task, slots: list.slots, routine: runCrossTask, runtime: localRuntime };
  }
}
