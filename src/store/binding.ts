import { barsOf } from '../data/time/known-times.js';
import { QuantframeError } from '../errors/error.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { Store } from './external/store.js';
import type { FrameOptions } from './frame-options.js';
import { type Generation, shapeOf, type Timing } from './generation.js';
import { Ingestion } from './ingestion.js';
import type { Rows } from './rows/rows.js';
import { type FrameSource, isStore, rowsOfTable, tableFrom } from './source.js';
import { messagesBefore, type Offsets } from './streams/stream.js';
import type { Timeline } from './timeline.js';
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
    else if (source instanceof Object && 'restored' in source)
      first = { ...this.generationOf(source.restored, source.offsets), epoch: source.epoch, topicId: source.topicId };
    else first = this.generationOf(await rowsOfTable(await tableFrom(source, options.transform), options));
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
    const rows = asBars(given, this.options.every);
    const shape = { ...shapeOf(this.name, rows.layout, this.options, this.functions), timing: this.#timing };
    return { shape, rows, offsets: { ...offsets }, epoch: messagesBefore(offsets), time: Date.now() };
  }

  /** Stops its refreshes and its stream. */
  close(): void {
    this.#closed.abort(new QuantframeError('CLOSED', `The frame ${this.name} was closed.`));
  }
}
