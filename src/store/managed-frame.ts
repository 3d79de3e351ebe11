import { limitArguments } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { Binding } from './binding.js';
import type { Change, RowsInput } from './change.js';
import { describeGeneration, type FrameDescription } from './describe.js';
import { type Generation, heldRows } from './generation.js';
import { PendingRows } from './pending-rows.js';
import { applyEdits } from './rows/apply.js';
import type { Edits } from './rows/edits.js';
import { readChange } from './rows/read-change.js';
import type { BadMessage } from './streams/stream.js';
import type { Publication } from './timeline.js';

/** The options of a change. */
export interface ApplyOptions {
  /**
   * Called with the epoch to be, once the change is known to be sound and to change something. Calls come one at a time
   * in the order of the changes, so it can write a journal. If it fails, nothing is applied.
   */
  readonly beforeApply?: (epoch: number) => unknown;
}

/** Checks and works out a change. Gives a function that dates its result, or undefined if it changes nothing. */
function successorOf(before: Generation, edits: Edits): ((time: number) => Publication) | undefined {
  const { shape, offsets, topicId } = before;
  const epoch = before.epoch + 1;
  const pending = PendingRows.after(before.pending ?? before.rows, edits);
  if (pending) {
    return (time) => ({
      generation: {
        shape,
        offsets,
        topicId,
        epoch,
        time,
        pending,
        get rows() {
          return pending.applied().rows;
        },
      },
      dirty: pending.dirty,
    });
  }
  const applied = applyEdits(before.rows, edits, { distinct: true });
  if (!applied) return undefined;
  return (time) => ({ generation: { shape, offsets, topicId, epoch, time, rows: applied.rows }, dirty: applied.dirty });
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
    return this.#checkBound();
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
    const edits = readChange(heldRows(this.generation).layout, change);
    let delivered: unknown;
    const written = this.#writes.then(async () => {
      const { epoch } = this.generation;
      const next = successorOf(this.generation, edits);
      if (!next) return epoch;
      if (options.beforeApply) await options.beforeApply(epoch + 1);
      // A frame that was unbound in the meantime must not come back.
      this.#checkBound();
      delivered = timeline.publish(this.name, next(Date.now()));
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

  #checkBound(): Generation {
    const generation = this.#binding.timeline.generationOf(this.name);
    if (generation?.shape.options === this.#binding.options) return generation;
    throw new QuantframeError('UNKNOWN_FRAME', `The frame ${this.name} is no longer bound.`);
  }

  static {
    limitArguments(ManagedFrame.prototype, { upsert: 2, delete: 2, apply: 2 });
  }
}
