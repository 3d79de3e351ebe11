import { isTemporal } from '../data/data-type.js';
import { barsOf } from '../data/time/known-times.js';
import { QuantframeError } from '../errors/error.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { FollowingBars } from './bars/following-bars.js';
import type { Store } from './external/store.js';
import type { FrameOptions } from './frame-options.js';
import { type Generation, shapeOf, type TickFeed, type Timing } from './generation.js';
import { Ingestion } from './ingestion.js';
import { type DirtyRows, unchanged } from './rows/apply.js';
import { trimmed } from './rows/keep.js';
import type { Rows } from './rows/rows.js';
import { type FrameSource, isRestored, isStore, rowsOfTable, tableFrom } from './source.js';
import { messagesBefore, type Offsets } from './streams/stream.js';
import { isPending, successorOf, unreadRows } from './successor.js';
import type { Publication, Timeline } from './timeline.js';
import { timingOf } from './timing.js';

/** The rows, with a time column that says that they are bars of this length. */
function asBars(rows: Rows, every: string | undefined): Rows {
  if (every === undefined) return rows;
  const { name, type } = rows.layout.time;
  const time = { name, type: barsOf(type, { ...type.bars, every }) };
  return { ...rows, layout: { ...rows.layout, time } };
}

/** One frame's place in an engine, from `bind` until it is closed. */
export class Binding {
  /** What keeps it current, if it has a store or a stream. */
  ingestion: Ingestion | undefined;
  /** How it takes ticks, if it is resampled from them. */
  ticks: TickFeed | undefined;
  /** The frame that it is resampled from, and those that are resampled from it. */
  leader: Binding | undefined;
  readonly followers = new Map<Binding, FollowingBars>();
  #timing: Timing | undefined;
  readonly #closed = new AbortController();
  readonly signal: AbortSignal = this.#closed.signal;

  constructor(
    readonly name: string,
    readonly options: FrameOptions,
    readonly timeline: Timeline,
    readonly functions: FunctionTable,
  ) {}

  /** Publishes the first generation, which has all that the stream held when the load ended. */
  async start(source: FrameSource): Promise<void> {
    const { options } = this;
    let [store, first]: [Store?, Generation?] = [];
    if (isStore(source)) store = source;
    else if (isRestored(source)) {
      const { restored, offsets, epoch, topicId, advanced } = source;
      first = { ...this.generationOf(restored, offsets), epoch, topicId, advanced };
    } else first = this.generationOf(await rowsOfTable(await tableFrom(source, options.transform), options));
    if (store || options.stream) {
      this.ingestion = new Ingestion(this, store);
      first = await this.ingestion.caughtUp(first);
    }
    this.signal.throwIfAborted();
    this.#timing = timingOf(first as Generation);
    const shape = { ...(first as Generation).shape, timing: this.#timing };
    const published = this.timeline.publish(this.name, {
      generation: { ...(first as Generation), shape, time: Date.now() },
    });
    this.ingestion?.start();
    await published;
  }

  /** Rows that have every message before some offsets, as a generation that follows no other. */
  generationOf(given: Rows, offsets: Offsets = {}): Generation {
    const { every, keep } = this.options;
    const { time } = given.layout;
    if (typeof keep === 'string' && !isTemporal(time.type)) {
      throw new QuantframeError('BAD_OPTION', `${time.name} holds numbers, so keep must be a number of rows.`);
    }
    const { rows } = trimmed(unchanged(asBars(given, every)), keep);
    const own = shapeOf(this.name, rows.layout, this.options, this.functions);
    const shape = { ...own, timing: this.#timing, ticks: this.ticks, leaders: this.#leaders() };
    return { shape, rows, offsets: { ...offsets }, epoch: messagesBefore(offsets), time: Date.now() };
  }

  #leaders(): string[] {
    return this.leader ? [this.leader.name, ...this.leader.#leaders()] : [];
  }

  /** From now on, each change of the leader changes this frame too. */
  follow(leader: Binding, bars: FollowingBars): void {
    this.leader = leader;
    leader.followers.set(this, bars);
  }

  /** Publishes a generation together with those of the frames that follow it. Await it for the watchers. */
  publish(generation: Generation, dirty?: DirtyRows): unknown {
    if (this.followers.size === 0) return this.timeline.publish(this.name, { generation, dirty });
    return Promise.all(this.#publications(generation, dirty).map(([name, next]) => this.timeline.publish(name, next)));
  }

  /** Longer bars come first: a join would otherwise see one as complete before it has its last row. */
  #publications(generation: Generation, dirty: DirtyRows | undefined): [string, Publication][] {
    const earlier = this.timeline.generationOf(this.name) as Generation;
    const { advanced } = generation;
    const followed = [...this.followers].flatMap(([follower, bars]) => {
      const before = this.timeline.generationOf(follower.name) as Generation;
      const applied =
        dirty && isPending(generation)
          ? bars.afterPending(unreadRows(before), generation, earlier, dirty)
          : bars.after(before.rows, generation, earlier, dirty);
      if ('rows' in applied && applied.rows === before.rows && advanced === before.advanced) return [];
      const next = successorOf(before, applied, { epoch: before.epoch + 1, offsets: before.offsets, advanced });
      return follower.#publications(next.generation, next.dirty);
    });
    return [...followed, [this.name, { generation, dirty }]];
  }

  /** Stops its refreshes and its stream, and following another frame. */
  close(): void {
    this.leader?.followers.delete(this);
    this.#closed.abort(new QuantframeError('CLOSED', `The frame ${this.name} was closed.`));
  }
}
