import { isSmall, type PlanNode } from '../plan/node.js';
import { type Places, placesOf } from '../plan/places.js';
import { isSource, type Stage } from '../plan/stages.js';
import { localRuntime } from '../wasm/load.js';
import { borrowArena, returnArena } from './arena.js';
import { lengthsOf, type Panel, startsOf, total } from './panel/panel.js';
import type { TimePartition } from './panel/time-partitions.js';
import type { Context, Request } from './request.js';
import { sourceOf } from './sources.js';
import { borrowSlot, returnSlots } from './spare-arrays.js';
import { runCrossTask, type TimePartitionColumn } from './tasks/cross-task.js';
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
   * By id partition and time partition, the columns that stages hand on. They share arrays, since every array is work for the garbage
   * collector each time that it changes threads.
   */
  readonly #doubles: Slot[][];
  readonly #bytes: Slot[][];
  /** The shared buffer that they lie in, if they do. */
  readonly #arena: SharedArrayBuffer | undefined;

  constructor(
    readonly panel: Panel,
    readonly timePartitions: readonly TimePartition[],
    readonly stages: readonly Stage[],
    readonly requests: readonly Request[],
    readonly context: Context,
    threaded: boolean,
  ) {
    this.results = requests.map(({ rows, packed }) => rows.map(({ counts }) => ({ length: total(counts), packed })));
    const { doubles, bytes } = (this.#places = placesOf(stages));
    const eachBuffer = (slotFor: (rows: number) => Slot): Slot[][] =>
      panel.idPartitions.map((_, idPartition) =>
        timePartitions.map(({ buffers }) => slotFor(buffers[idPartition].rows)),
      );
    const size =
      (8 * doubles + bytes) * total(timePartitions.flatMap(({ buffers }) => buffers.map(({ rows }) => rows)));
    const arena = (this.#arena = threaded && size > 0 ? borrowArena(size) : undefined);
    let used = 0;
    this.#doubles = eachBuffer((rows) => {
      const length = doubles * rows;
      return arena
        ? { length, values: new Float64Array(arena, (used += 8 * length) - 8 * length, length) }
        : borrowSlot(length);
    });
    this.#bytes = eachBuffer((rows) => {
      const length = bytes * rows;
      return { length, packed: true, values: arena && new Uint8Array(arena, (used += length) - length, length) };
    });
  }

  /** The jobs of a stage. Those of the stage before must have finished. */
  jobs(level: number): Job[] {
    const stage = this.stages[level];
    if (stage.writes.length === 0) return [];
    const program = this.context.codec.runnable(stage.program);
    if (stage.by === 'time')
      return this.timePartitions.map((_, timePartition) => this.#crossJob(stage, program, timePartition));
    return this.panel.idPartitions.map((_, idPartition) => this.#seriesJob(level, program, idPartition));
  }

  release(): void {
    if (this.#arena) returnArena(this.#arena);
    else returnSlots(this.#doubles.flat());
  }

  #placeOf(node: PlanNode): [slots: Slot[][], column: number] {
    return [isSmall(node) ? this.#bytes : this.#doubles, this.#places.columnOf.get(node) as number];
  }

  #seriesJob(level: number, program: Runnable, index: number): Job {
    const [stage, idPartition, list] = [this.stages[level], this.panel.idPartitions[index], new SlotList()];
    const piecesIn = once((slots: Slot[][]): Piece[] =>
      this.timePartitions.map(({ buffers }, timePartition) => {
        const { starts, counts, rows } = buffers[index];
        return { slot: list.add(slots[index][timePartition]), starts, counts, stride: rows };
      }),
    );
    const exchanged = (node: PlanNode): Strand => {
      const [slots, column] = this.#placeOf(node);
      return { pieces: piecesIn(slots), column };
    };
    const delivered = (node: PlanNode): Strand[] =>
      this.requests.flatMap((request, i) => {
        if (request.node !== node || !stage.delivers.includes(node)) return [];
        const { skips, counts } = request.rows[index];
        return { skips, pieces: [{ slot: list.add(this.results[i][index]), starts: startsOf(counts), counts }] };
      });
    const { codec, resume } = this.context;
    const lengths = lengthsOf(idPartition);
    const reads = stage.reads.map((node) =>
      isSource(node) ? sourceOf(this.panel, idPartition, node, codec, list) : exchanged(node),
    );
    const writes = stage.writes.map((node) => [
      ...delivered(node),
      ...(stage.exchanges.includes(node) ? [exchanged(node)] : []),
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
    const [{ times, runs, runStarts, buffers }, list] = [this.timePartitions[index], new SlotList()];
    const piecesIn = once((slots: Slot[][]): number[] => slots.map((ofIdPartition) => list.add(ofIdPartition[index])));
    const exchanged = (node: PlanNode): TimePartitionColumn => {
      const [slots, column] = this.#placeOf(node);
      return { pieces: piecesIn(slots), column };
    };
    const task = {
      kind: 'cross',
      program,
      times,
      runs: list.add({ length: runs.length, values: runs, shared: true }),
      runStarts,
      sizes: buffers.map(({ rows }) => rows),
      reads: stage.reads.map(exchanged),
      writes: stage.writes.map(exchanged),
    } as const;
    return { task, slots: list.slots, routine: runCrossTask, runtime: localRuntime };
  }
}
