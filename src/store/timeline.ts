import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { SyntaxNode } from '../expr/syntax.js';
import { unseenBytes } from './bytes.js';
import { checkRange } from './frame-options.js';
import { type Generation, type Stamp, stampOf } from './generation.js';
import type { DirtyRows } from './rows/apply.js';
import { forgetPanel } from './rows/rows.js';

/** All frames at one instant. It never changes. */
export interface Moment {
  /** Rises with every change to any frame. */
  readonly epoch: number;
  readonly time: number;
  readonly frames: ReadonlyMap<string, Generation>;
  /** The columns of each frame that is defined by formulas and stores nothing. */
  readonly views: ReadonlyMap<string, ReadonlyMap<string, SyntaxNode>>;
}

/** Which state of the frames an answer is from. */
export interface Position {
  /** Rises with every change to any frame of the engine. */
  readonly epoch: number;
  readonly generations: ReadonlyMap<string, Stamp>;
}

/** A moment's position, which keeps no rows alive. */
export function positionOf({ epoch, frames }: Moment): Position {
  const generations = new Map<string, Stamp>();
  for (const [name, generation] of frames) generations.set(name, stampOf(generation));
  return { epoch, generations };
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

/** Told of each change: to which frame, and how far back if only its rows changed. The change waits for it. */
export type Watcher = (name: string, reach: DirtyRows | undefined) => Promise<void> | void;

/** Small changes are weighed only this often: near the limit, and while the past takes under a 64th of it. */
const [WEIGH_EVERY, WEIGH_SELDOM] = [16, 256];

/** The present state of an engine's frames, its recent past, and whoever still holds one of them. */
export class Timeline {
  /** In order of age. */
  readonly holders = new Set<Holder>();
  readonly watchers = new Set<Watcher>();
  #now: Moment = { epoch: 0, time: Date.now(), frames: new Map(), views: new Map() };
  readonly #past: Moment[] = [];
  readonly #limits: Required<Retention>;
  #untilWeighed = 0;

  constructor(retention: Retention = {}) {
    checkOptions('retain', retention, ['generations', 'bytes']);
    for (const [name, value] of Object.entries(retention)) checkRange(`retain.${name}`, value, 0);
    this.#limits = { generations: retention.generations ?? 32, bytes: retention.bytes ?? 2 ** 29 };
  }

  get now(): Moment {
    return this.#now;
  }

  /** The newest moment that passes a test, unless it has been let go. */
  find(test: (moment: Moment) => boolean): Moment | undefined {
    return [...this.#past, this.#now].findLast(test);
  }

  /** Makes a generation or view the present one of its name, or with neither removes the name. Await it for the watchers. */
  publish(name: string, next: { generation?: Generation; reach?: DirtyRows; view?: Map<string, SyntaxNode> }): unknown {
    const { generation, reach, view } = next;
    const before = this.#now;
    const frames = new Map<string, Generation>();
    // This takes a fraction of the time of `new Map(before.frames)`.
    for (const [key, known] of before.frames) frames.set(key, known);
    let { views } = before;
    if (generation) frames.set(name, generation);
    else if (!frames.delete(name))
      views = new Map(view ? [...views, [name, view]] : [...views].filter(([key]) => key !== name));
    const old = before.frames.get(name);
    if (old && old.rows !== generation?.rows) forgetPanel(old.rows);
    const epoch = before.epoch + Math.max(1, (generation?.epoch ?? 0) - (old?.epoch ?? -1));
    this.#now = { epoch, time: Math.max(before.time, generation?.time ?? Date.now()), frames, views };
    if (this.#past.push(before) > this.#limits.generations) this.#past.shift();
    if (--this.#untilWeighed <= 0 || old?.rows.idPartitions !== generation?.rows.idPartitions) this.#relieve();
    const told = [];
    for (const watcher of this.watchers) told.push(watcher(name, reach));
    return told.length === 1 ? told[0] : Promise.all(told);
  }

  /** What is in memory now. */
  memory(): MemoryUse {
    const [seen, generations] = [new Set<object>(), new Set<Generation>()];
    const weigh = (moments: readonly (Moment | undefined)[]): number => {
      let bytes = 0;
      for (const generation of moments.flatMap((moment) => [...(moment?.frames.values() ?? [])])) {
        bytes += unseenBytes(generation, seen);
        generations.add(generation);
      }
      return bytes;
    };
    const bytes = weigh([this.#now]);
    const retainedBytes = weigh([...this.#past, ...Array.from(this.holders, ({ moment }) => moment)]);
    return { bytes, retainedBytes, generations: generations.size, holders: this.holders.size };
  }

  /** Lets go of the past that nobody holds, and then takes it from those who have held it longest. */
  #relieve(): void {
    const { bytes } = this.#limits;
    for (;;) {
      const { retainedBytes } = this.memory();
      this.#untilWeighed = 64 * retainedBytes < bytes ? WEIGH_SELDOM : WEIGH_EVERY;
      if (retainedBytes <= bytes) return;
      if (this.#past.shift()) continue;
      const oldest = [...this.holders].find(({ moment }) => moment !== this.#now) as Holder;
      const problem = `The oldest query or snapshot, of epoch ${oldest.moment?.epoch}, was stopped to free memory`;
      const cause = `replaced rows took more than ${bytes} bytes. Run it again, or raise retain.bytes.`;
      this.holders.delete(oldest);
      oldest.reclaim(new QuantframeError('RECLAIMED', `${problem}: ${cause}`));
    }
  }
}
