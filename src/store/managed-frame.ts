import { limitArguments } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { Binding } from './binding.js';
import type { Change, RowsInput } from './change.js';
import { describeGeneration, type FrameDescription } from './describe.js';
import type { Generation } from './generation.js';
import { unchanged } from './rows/apply.js';
import type { BadMessage } from './streams/stream.js';
import { checkChange, rowsAfter, successorOf } from './successor.js';

/** The options of a change. */
export interface ApplyOptions {
  /**
   * Called with the epoch to be, once the change is known to be sound and to change something. Calls come one at a time
   * in the order of the changes, so it can write a journal. If it fails, nothing is applied.
   */
  readonly beforeApply?: (epoch: number) => unknown;
}

/** A named set of series that formulas find by its columns, and that can change while they run. */
export class ManagedFrame {
  readonly name: string;
  readonly #binding: Binding;
  #writes: Promise<unknown> = Promise.resolve();

  /** Frames come from `engine.frames.bind` and `resample`. */
  constructor(binding: Binding) {
    this.name = binding.name;
    this.#binding = binding;
  }

  /** The present generation. */
  get generation(): Generation {
    const generation = this.#binding.timeline.generationOf(this.name);
    if (generation?.shape.options === this.#binding.options) return generation;
    throw new QuantframeError('UNKNOWN_FRAME', `The frame ${this.name} is no longer bound.`);
  }

  /** The functions that its derived columns can call: those of its engine. */
  get functions(): FunctionTable {
    return this.#binding.functions;
  }

  /** The last thousand messages of the stream that were left out, oldest first. */
  get badMessages(): BadMessage[] {
    return [...(this.#binding.ingestion?.badMessages.values() ?? [])];
  }

  /** The frame's columns, depth, source and health, as plain data. */
  describe(): FrameDescription {
    const { store, failures, badMessages } = this.#binding.ingestion ?? {};
    const stale = [...(failures?.values() ?? [])].map(({ message }) => message).join(' ') || false;
    return {
      ...describeGeneration(this.generation),
      source: this.#binding.leader?.name ?? store?.name,
      stale,
      badMessages: badMessages?.size ?? 0,
    };
  }

  /** Adds or revises rows. Resolves with the new epoch once subscribers have it. */
  async upsert(rows: RowsInput, options?: ApplyOptions): Promise<number> {
    if (!this.#binding.ticks) return this.apply({ upsert: rows }, options);
    throw new QuantframeError('READ_ONLY', `The bars of ${this.name} are made from ticks. Give it those, with append.`);
  }

  /** Adds ticks to the bars of a frame from `resample`. They may have equal times, and may be late. */
  async append(ticks: RowsInput, options?: ApplyOptions): Promise<number> {
    if (this.#binding.ticks || this.#binding.leader) return this.apply({ upsert: ticks }, options);
    const remedy = 'Use upsert, or make it with engine.frames.resample.';
    throw new QuantframeError('BAD_ARGUMENT', `${this.name} is not resampled from ticks. ${remedy}`);
  }

  /** Closes the bars that have ended by a time, here and in the frames that follow this one. */
  advance(now: Date | string | number, options?: ApplyOptions): Promise<number> {
    return this.apply({ advance: now ?? Number.NaN }, options);
  }

  /** Removes the rows with these ids and times. */
  delete(keys: RowsInput, options?: ApplyOptions): Promise<number> {
    return this.apply({ delete: keys }, options);
  }

  /** Deletes and upserts as one change, whole or not at all. Changes apply in the order of the calls. */
  async apply(change: Change, options: ApplyOptions = {}): Promise<number> {
    checkOptions('a change', options, ['beforeApply']);
    const { ingestion, leader, options: bound } = this.#binding;
    const owner = bound.stream ? `the stream ${bound.stream.topic}` : (leader?.name ?? ingestion?.store?.name);
    if (owner) throw new QuantframeError('READ_ONLY', `The rows of ${this.name} come from ${owner}. Write them there.`);
    const { edits, advance } = checkChange(this.generation, change);
    let delivered: unknown;
    const written = this.#writes.then(async () => {
      const { epoch, offsets, advanced = -Infinity } = this.generation;
      const applied = rowsAfter(this.generation, edits, { distinct: true });
      if (!applied && advance <= advanced) return epoch;
      if (options.beforeApply) await options.beforeApply(epoch + 1);
      // Reading the generation again fails if the frame was unbound in the meantime.
      const before = this.generation;
      const stamp = { epoch: epoch + 1, offsets, advanced: advance };
      const { generation, dirty } = successorOf(before, applied ?? unchanged(before.rows), stamp);
      delivered = this.#binding.publish(generation, dirty);
      return epoch + 1;
    });
    this.#writes = written.catch(() => {});
    const epoch = await written;
    await delivered;
    return epoch;
  }

  /** Loads the store's new version now, if it has one. If that fails, the last generation goes on serving. */
  async refresh(): Promise<void> {
    await this.#binding.ingestion?.refresh();
  }

  static {
    limitArguments(ManagedFrame.prototype, { upsert: 2, append: 2, advance: 2, delete: 2, apply: 2 });
  }
}
