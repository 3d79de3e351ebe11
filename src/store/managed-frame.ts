import { limitArguments } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { Binding } from './binding.js';
import type { Change, RowsInput } from './change.js';
import { describeGeneration, type FrameDescription } from './describe.js';
import type { Generation } from './generation.js';
import { readChange } from './rows/read-change.js';
import type { BadMessage } from './streams/stream.js';
import { heldBy, rowsAfter, successorOf } from './successor.js';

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

  /** Frames come from `engine.frames.bind`. */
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
    return { ...describeGeneration(this.generation), source: store?.name, stale, badMessages: badMessages?.size ?? 0 };
  }

  /** Adds or revises rows. Resolves with the new epoch once subscribers have it. */
  upsert(rows: RowsInput, options?: ApplyOptions): Promise<number> {
    return this.apply({ upsert: rows }, options);
  }

  /** Removes the rows with these ids and times. */
  delete(keys: RowsInput, options?: ApplyOptions): Promise<number> {
    return this.apply({ delete: keys }, options);
  }

  /** Deletes and upserts as one change, whole or not at all. Changes apply in the order of the calls. */
  async apply(change: Change, options: ApplyOptions = {}): Promise<number> {
    checkOptions('a change', options, ['beforeApply']);
    const { ingestion, timeline, options: bound } = this.#binding;
    const owner = bound.stream ? `the stream ${bound.stream.topic}` : ingestion?.store?.name;
    if (owner) throw new QuantframeError('READ_ONLY', `The rows of ${this.name} come from ${owner}. Write them there.`);
    const edits = readChange(heldBy(this.generation).rows.layout, change);
    let delivered: unknown;
    const written = this.#writes.then(async () => {
      const { epoch, offsets } = this.generation;
      const next = rowsAfter(this.generation, edits, { distinct: true });
      if (!next) return epoch;
      if (options.beforeApply) await options.beforeApply(epoch + 1);
      // Reading the generation again fails if the frame was unbound in the meantime.
      delivered = timeline.publish(this.name, successorOf(this.generation, next, { epoch: epoch + 1, offsets }));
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
    limitArguments(ManagedFrame.prototype, { upsert: 2, delete: 2, apply: 2 });
  }
}
