import { deepFreeze, FreezableMap } from '../data/freeze.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { SyntaxNode } from '../expr/syntax.js';
import { unseenBytes } from './bytes.js';
import { checkRange } from './frame-options.js';
import { type Generation, type Stamp, stampOf } from './generation.js';
import type { DirtyRows } from './rows/apply.js';
import { forgetPanel } from './rows/rows.js';
import { heldBy } from './successor.js';

type View = ReadonlyMap<string, SyntaxNode>;

/** All frames at one instant. It never changes. */
export interface Moment {
  /** Rises with every change to any frame. */
  readonly epoch: number;
  readonly time: number;
  readonly frames: ReadonlyMap<string, Generation>;
  /** The columns of each frame that is defined by formulas and stores nothing. */
  readonly views: ReadonlyMap<string, View>;
}

/** Which state of the frames an answer is from. */
export interface Position {
  /** Rises with every change to any frame of the engine. */
  readonly epoch: number;
  readonly generations: ReadonlyMap<string, Stamp>;
}

/** A moment's position, which keeps no rows alive. */
export function positionOf({ epoch, frames }: Moment): Position {
  const generations = new FreezableMap<string, Stamp>();
  for (const [name, generation] of frames) generations.set(name, deepFreeze(stampOf(generation)));
  return Object.freeze({ epoch, generations: Object.freeze(generations) });
}

/** How much of the past an engine keeps. */
export interface Retention {
  /** How many earlier states can be looked up by time or epoch. The default is 32. */
  readonly generations?: number;
  /** The most memory for rows that only earlier states, snapshots and running queries hold. The default is 512 MiB. */
  readonly bytes?: number;
}

/** What an engine's frames occupy. */
export interface MemoryUse {
  readonly bytes: number;
  /** The further bytes that only the past holds. */
  readonly retainedBytes: number;
  /** The generations that are alive, and the queries and snapshots that hold them. */
  readonly generations: number;
  readonly holders: number;
}

/** A query's or snapshot's hold on a moment. It is told if the moment is taken away. */
export interface Holder {
  readonly moment: Moment | undefined;
  reclaim(reason: Error): void;
}

/** Told of each change: to which frame, and which rows if only its rows changed. The change waits for it. */
export type Watcher = (name: string, dirty: DirtyRows | undefined) => Promise<void> | void;

/** What a name stands for: a generation, a view, or with neither nothing. */
interface Named {
  readonly generation?: Generation;
  readonly view?: View;
}

/** The new meaning of a name. `dirty` is given if only the rows of its frame changed. */
export interface Publication extends Named {
  readonly dirty?: DirtyRows;
}

/** An entry of the undo log: an earlier state's epoch and time, and the one name in which it differs from the next. */
interface Undo extends Named, Pick<Moment, 'epoch' | 'time'> {
  readonly name: string;
}

/** Memory is measured after this many small changes: near the limit, and while the past takes under a 64th of it. */
const MEASURE_OFTEN = 16;
const MEASURE_SELDOM = 256;

function assign<T>(map: Map<string, T>, name: string, value: T | undefined): void {
  if (value) map.set(name, value);
  else map.delete(name);
}

/** It takes a fraction of the time of `new Map(map)`. */
function copyOf<T>(map: ReadonlyMap<string, T>): Map<string, T> {
  const copy = new Map<string, T>();
  for (const [name, value] of map) copy.set(name, value);
  return copy;
}

function bytesOf(generations: Iterable<Generation | undefined>, seen: Set<object>): number {
  let bytes = 0;
  for (const generation of generations) if (generation) bytes += unseenBytes(generation, seen);
  return bytes;
}

/**
 * The present state of an engine's frames, its recent past, and whoever still holds one of them. A change costs nothing
 * for the frames that it leaves alone: the past is an undo log, and a `Moment` is built only when someone asks for it.
 */
export class Timeline {
  /** In order of age. */
  readonly holders = new Set<Holder>();
  readonly watchers = new Set<Watcher>();
  readonly #frames = new Map<string, Generation>();
  readonly #views = new Map<string, View>();
  readonly #undoLog: Undo[] = [];
  readonly #limits: Required<Retention>;
  #epoch = 0;
  #time = Date.now();
  #now: Moment | undefined;
  /** Moments share this while no view changes, since parsed queries are cached by it. */
  #viewsCopy: Moment['views'] | undefined;
  #untilMeasured = 0;
  /** What was left of the limit when memory was last measured, less what changes to id partitions have replaced since. */
  #room = 0;

  constructor(retention: Retention = {}) {
    checkOptions('retain', retention, ['generations', 'bytes']);
    for (const [name, value] of Object.entries(retention)) checkRange(`retain.${name}`, value, 0);
    this.#limits = { generations: retention.generations ?? 32, bytes: retention.bytes ?? 2 ** 29 };
  }

  get epoch(): number {
    return this.#epoch;
  }

  get now(): Moment {
    const views = (this.#viewsCopy ??= copyOf(this.#views));
    return (this.#now ??= { epoch: this.#epoch, time: this.#time, frames: copyOf(this.#frames), views });
  }

  /** A frame's present generation. */
  generationOf(name: string): Generation | undefined {
    return this.#frames.get(name);
  }

  /** Whether a frame or a view has this name. */
  has(name: string): boolean {
    return this.#frames.has(name) || this.#views.has(name);
  }

  /** The newest moment that passes a test, unless it has been let go. */
  find(test: (moment: Pick<Moment, 'epoch' | 'time'>) => boolean): Moment | undefined {
    const { now } = this;
    if (test(now)) return now;
    const frames = copyOf(now.frames);
    let { views } = now;
    for (const { name, generation, view, epoch, time } of this.#undoLog.toReversed()) {
      assign(frames, name, generation);
      if (views.get(name) !== view) assign((views = copyOf(views)), name, view);
      if (test({ epoch, time })) return { epoch, time, frames, views };
    }
    return undefined;
  }

  /** Gives a name a new meaning. Await it for the watchers. */
  publish(name: string, { generation, dirty, view }: Publication): unknown {
    Object.freeze(generation);
    Object.freeze(generation?.offsets);
    const old = this.#frames.get(name);
    const undo = { name, generation: old, view: this.#views.get(name), epoch: this.#epoch, time: this.#time };
    if (this.#undoLog.push(undo) > this.#limits.generations) this.#undoLog.shift();
    assign(this.#frames, name, generation);
    if (view !== undo.view) {
      assign(this.#views, name, view);
      this.#viewsCopy = undefined;
    }
    this.#epoch += Math.max(1, (generation?.epoch ?? 0) - (old?.epoch ?? -1));
    this.#time = Math.max(this.#time, generation?.time ?? Date.now());
    this.#now = undefined;
    if (old) this.#retire(old, generation);
    const told = [];
    for (const watcher of this.watchers) told.push(watcher(name, dirty));
    return told.length === 1 ? told[0] : Promise.all(told);
  }

  /** What is in memory now. */
  memory(): MemoryUse {
    const past = this.#pastGenerations();
    return {
      bytes: bytesOf(this.#frames.values(), new Set()),
      retainedBytes: this.#retainedBytes(past),
      generations: this.#frames.size + past.size,
      holders: this.holders.size,
    };
  }

  #retire(old: Generation, next: Generation | undefined): void {
    const before = heldBy(old).rows;
    const after = next && heldBy(next);
    if (before !== after?.rows || after.backlog) forgetPanel(before);
    if (before.idPartitions !== after?.rows.idPartitions) {
      const seen = new Set<object>();
      bytesOf([next], seen);
      this.#room -= unseenBytes(old, seen);
    }
    if (--this.#untilMeasured <= 0 || this.#room < 0) this.#enforceLimit();
  }

  #pastGenerations(): Set<Generation> {
    const past = new Set(this.#undoLog.flatMap(({ generation }) => generation ?? []));
    for (const { moment } of this.holders) {
      for (const [name, held] of moment?.frames ?? []) if (held !== this.#frames.get(name)) past.add(held);
    }
    return past;
  }

  /** Earlier generations share rows only with the present one of their own frame. */
  #retainedBytes(past: ReadonlySet<Generation>): number {
    const seen = new Set<object>();
    bytesOf(
      Array.from(past, ({ shape }) => this.#frames.get(shape.name)),
      seen,
    );
    return bytesOf(past, seen);
  }

  /** Lets go of the past that nobody holds, and then takes it from those who have held it longest. */
  #enforceLimit(): void {
    const { bytes } = this.#limits;
    for (;;) {
      const retainedBytes = this.#retainedBytes(this.#pastGenerations());
      this.#untilMeasured = 64 * retainedBytes < bytes ? MEASURE_SELDOM : MEASURE_OFTEN;
      this.#room = bytes - retainedBytes;
      if (retainedBytes <= bytes) return;
      if (this.#undoLog.shift()) continue;
      const oldest = [...this.holders].find(({ moment }) => moment?.epoch !== this.#epoch) as Holder;
      const problem = `The oldest query or snapshot, of epoch ${oldest.moment?.epoch}, was stopped to free memory`;
      const cause = `replaced rows took more than ${bytes} bytes. Run it again, or raise retain.bytes.`;
      this.holders.delete(oldest);
      oldest.reclaim(new QuantframeError('RECLAIMED', `${problem}: ${cause}`));
    }
  }
}
