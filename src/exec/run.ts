import { isSource, type Stage } from '../plan/stages.js';
import { isSmall, type Step } from '../plan/step.js';
import { lengthsOf, type Panel, startsOf, total } from './panel/panel.js';
import type { Slab } from './panel/slabs.js';
import type { Context, Request } from './request.js';
import { sourceOf } from './sources.js';
import { borrowSlot, returnSlots } from './spare-arrays.js';
import { type Job, type Slot, SlotList } from './tasks/job.js';
import type { Strand } from './tasks/strand.js';
import type { Runnable } from './tasks/tile.js';

/** One attempt at running stages over a panel: it makes each stage's jobs, and holds the arrays between them. */
export class Run {
  readonly results: Slot[][];
  readonly states: Slot[][] = [];
  /** By block and slab, the values that stages hand on. */
  readonly #handed = new Map<Step, Slot[][]>();
  readonly #borrowed: Slot[] = [];

  constructor(
    readonly panel: Panel,
    readonly slabs: readonly Slab[],
    readonly stages: readonly Stage[],
    readonly requests: readonly Request[],
    readonly context: Context,
  ) {
    this.results = requests.map(({ rows, packed }) => rows.map(({ counts }) => ({ length: total(counts), packed })));
  }

  /** The jobs of a stage. Those of the stage before must have finished. */
  jobs(level: number): Job[] {
    const stage = this.stages[level];
    const later = this.stages.slice(level + 1);
    // A task by time reads everything before it writes anything, so it may write over what no later stage reads.
    const spent = stage.reads.filter((step) => stage.by === 'time' && !later.some(({ reads }) => reads.includes(step)));
    const reusable = spent.filter((step) => !isSmall(step));
    for (const step of stage.handsOn) {
      const reused = isSmall(step) ? undefined : this.#handed.get(reusable.pop() as Step);
      this.#handed.set(step, reused ?? this.#newSlots(isSmall(step)));
    }
    if (stage.writes.length === 0) return [];
    const program = { ...stage.program, constants: stage.program.constants.map((c) => this.context.codec.constant(c)) };
    if (stage.by === 'time') return this.slabs.map((_, slab) => this.#crossJob(stage, program, slab));
    return this.panel.blocks.map((_, block) => this.#seriesJob(level, program, block));
  }

  release(): void {
    returnSlots(this.#borrowed);
  }

  #newSlots(packed: boolean): Slot[][] {
    const slotFor = (length: number): Slot => (packed ? { length, packed } : borrowSlot(length));
    const slots = this.panel.blocks.map((_, block) => this.slabs.map(({ shares }) => slotFor(shares[block].rows)));
    if (!packed) this.#borrowed.push(...slots.flat());
    return slots;
  }

  #seriesJob(level: number, program: Runnable, index: number): Job {
    const [stage, block, list] = [this.stages[level], this.panel.blocks[index], new SlotList()];
    const handed = (step: Step): Strand => ({
      pieces: this.slabs.map(({ shares }, slab) => {
        const { starts, counts } = shares[index];
        return { slot: list.add((this.#handed.get(step) as Slot[][])[index][slab]), starts, counts };
      }),
    });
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
    const kept = resume && { length: lengths.length * program.stateSize, values: resume[level]?.[index]?.slice() };
    if (kept) (this.states[level] ??= [])[index] = kept;
    return {
      task: { kind: 'series', program, lengths, reads, writes, state: kept && list.add(kept) },
      slots: list.slots,
    };
  }

  #crossJob(stage: Stage, program: Runnable, index: number): Job {
    const [{ times, runs, runStarts, shares }, list] = [this.slabs[index], new SlotList()];
    const slotsOf = (step: Step): number[] =>
      (this.#handed.get(step) as Slot[][]).map((ofBlock) => list.add(ofBlock[index]));
    const task = {
      kind: 'cross',
      program,
      times,
      runs: list.add({ length: runs.length, values: runs, shared: true }),
      runStarts,
      sizes: shares.map(({ rows }) => rows),
      reads: stage.reads.map(slotsOf),
      writes: stage.writes.map(slotsOf),
    } as const;
    return { task, slots: list.slots };
  }
}
