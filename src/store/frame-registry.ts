import { limitArguments } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { suggest } from '../errors/suggest.js';
import type { Formula } from '../expr/expr.js';
import type { FunctionTable } from '../expr/function-table.js';
import { matchingNames, namedColumns, unqualified } from '../expr/names.js';
import { startFollowing, startFromTicks } from './bars/resample.js';
import { checkFollowable, checkResampleOptions, type ResampleOptions } from './bars/resample-options.js';
import { Binding } from './binding.js';
import {
  type Collectable,
  checkFrameOptions,
  type FrameBindOptions,
  type FrameOptions,
  withKeyNames,
} from './frame-options.js';
import { type Generation, treesOf } from './generation.js';
import { ManagedFrame } from './managed-frame.js';
import { compareDepths } from './query/shallow.js';
import type { Dataset, Repository } from './repository.js';
import { type ColumnTypes, type FrameSource, isStore } from './source.js';
import type { MemoryUse, Timeline } from './timeline.js';

interface Entry {
  readonly binding: Binding;
  readonly frame: ManagedFrame;
}

/** The frames of one engine. */
export class FrameRegistry {
  readonly #entries = new Map<string, Entry>();
  readonly #datasets = new Map<Dataset, Promise<ManagedFrame> | undefined>();
  /** For each value of the option `dataset`, the names of its frames. */
  readonly #depths = new Map<string | undefined, Set<string>>();
  readonly #functions: FunctionTable;
  readonly #timeline: Timeline;

  constructor(functions: FunctionTable, timeline: Timeline) {
    this.#functions = functions;
    this.#timeline = timeline;
  }

  /** Makes the columns of some rows, or of a store, available to formulas. Rows are copied, and may be in any order. */
  async bind(name: string, source: FrameSource, given: FrameBindOptions): Promise<ManagedFrame> {
    const options = withKeyNames(given);
    checkFrameOptions(options, isStore(source));
    return this.#add(name, options, (binding) => binding.start(source));
  }

  /**
   * Makes a frame of bars, which equal those of a DataFrame's `resample`. The source is ticks, and `append` takes more,
   * or it is the name of a frame, whose changes the bars follow.
   */
  async resample(
    name: string,
    source: Collectable | ColumnTypes | string,
    options: ResampleOptions,
  ): Promise<ManagedFrame> {
    checkResampleOptions(source, options);
    const { columns, zone, offset, restore, ...rest } = options;
    if (typeof source !== 'string') {
      const own = withKeyNames(rest);
      checkFrameOptions(own, false);
      return this.#add(name, own, (binding) => startFromTicks(binding, source, options));
    }
    const generation = this.#timeline.generationOf(source);
    if (!generation) throw this.#unknown(source);
    checkFollowable(generation, options);
    const { id, time } = generation.shape.options;
    checkFrameOptions({ ...rest, id, time }, false);
    const { binding: leader } = this.#entries.get(source) as Entry;
    return this.#add(name, { ...rest, id, time }, (binding) => startFollowing(binding, leader, options));
  }

  async #add(name: string, options: FrameOptions, start: (binding: Binding) => Promise<void>): Promise<ManagedFrame> {
    this.#checkFree(name);
    const binding = new Binding(name, { ...options }, this.#timeline, this.#functions);
    const entry: Entry = { binding, frame: new ManagedFrame(binding) };
    this.#entries.set(name, entry);
    try {
      await start(binding);
      if (options.dataset !== undefined) await compareDepths(this.#joinDataset(options.dataset, name), binding.signal);
      return entry.frame;
    } catch (error) {
      binding.close();
      if (this.#entries.get(name) === entry) this.#entries.delete(name);
      throw error;
    }
  }

  /** Binds formulas as the columns of a frame that stores nothing, and so follows the frames that they read. */
  async define(name: string, formulas: Readonly<Record<string, Formula>>): Promise<void> {
    this.#checkFree(name);
    const view = new Map(treesOf(formulas));
    namedColumns([...view.values()], this.#functions);
    await this.#timeline.publish(name, { view });
  }

  /** Removes a frame, and stops its refreshes and its stream. Snapshots that have it keep it. */
  async unbind(name: string): Promise<void> {
    if (!this.#timeline.has(name)) throw this.#unknown(name);
    const binding = this.#entries.get(name)?.binding;
    const [follower] = binding?.followers.keys() ?? [];
    if (follower) throw new QuantframeError('IN_USE', `${follower.name} follows ${name}. Unbind it first.`);
    binding?.close();
    this.#depths.get(binding?.options.dataset)?.delete(name);
    this.#entries.delete(name);
    await this.#timeline.publish(name, {});
  }

  /** The frames that have rows of their own, in the order in which they were bound. */
  list(): ManagedFrame[] {
    return Array.from(this.#timeline.now.frames.keys(), (name) => (this.#entries.get(name) as Entry).frame);
  }

  /** The frames that are defined by formulas, each with the names of its columns. */
  definitions(): Map<string, string[]> {
    return new Map(Array.from(this.#timeline.now.views, ([name, columns]) => [name, [...columns.keys()]]));
  }

  /** The frame of this name, if there is one. */
  lookup(name: string): ManagedFrame | undefined {
    return this.#timeline.generationOf(name) && this.#entries.get(name)?.frame;
  }

  /** The frames that have a column, stored or derived. */
  withColumn(column: string): ManagedFrame[] {
    return this.list().filter(
      ({ generation }) => matchingNames(column, [...generation.shape.columns.keys()]).length > 0,
    );
  }

  /** Adds datasets that are bound when a formula first names one of their fields. */
  attach({ datasets }: Repository): void {
    for (const dataset of datasets) this.#datasets.set(dataset, undefined);
  }

  /** The fields of the attached repositories. */
  fields(): string[] {
    return [...this.#datasets.keys()].flatMap(({ fields }) => fields);
  }

  /** Binds each attached dataset that has one of these fields, unless it is bound. Gives all that have one. */
  open(fields: readonly string[]): Promise<ManagedFrame[]> {
    const wanted = [...this.#datasets].filter(([of]) =>
      fields.some((name) => matchingNames(unqualified(name, of.name) ?? name, of.fields).length > 0),
    );
    const opening = wanted.map(([dataset, started]) => {
      const known = started ?? this.lookup(dataset.name);
      if (known) return known;
      const bound = dataset.open().then(({ source, options }) => this.bind(dataset.name, source, options));
      const settled = bound.finally(() => this.#datasets.set(dataset, undefined));
      this.#datasets.set(dataset, settled);
      return settled;
    });
    return Promise.all(opening);
  }

  /** What the frames occupy, and who holds their past. */
  memory(): MemoryUse {
    return this.#timeline.memory();
  }

  /** Stops all refreshes and streams. The frames keep their rows. */
  close(): void {
    for (const { binding } of this.#entries.values()) binding.close();
  }

  /** Adds a frame to a dataset, and gives the generations of all its frames. */
  #joinDataset(dataset: string, name: string): Generation[] {
    const names = this.#depths.get(dataset) ?? new Set();
    this.#depths.set(dataset, names.add(name));
    return [...names].flatMap((own) => this.#timeline.generationOf(own) ?? []);
  }

  #unknown(name: string): QuantframeError {
    const { frames, views } = this.#timeline.now;
    const remedy = suggest(name, [...frames.keys(), ...views.keys()]);
    return new QuantframeError('UNKNOWN_FRAME', `There is no frame ${name}. ${remedy}`);
  }

  #checkFree(name: string): void {
    if (typeof name !== 'string' || name === '') throw new QuantframeError('BAD_ARGUMENT', 'A frame needs a name.');
    if (!this.#entries.has(name) && !this.#timeline.has(name)) return;
    throw new QuantframeError('ALREADY_BOUND', `A frame named ${name} is already bound. Unbind it first.`);
  }

  static {
    limitArguments(FrameRegistry.prototype, {});
  }
}
