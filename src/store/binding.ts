import { QuantframeError } from '../errors/error.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { Store } from './external/store.js';
import type { FrameOptions } from './frame-options.js';
import { type Generation, shapeOf } from './generation.js';
import { Ingestion } from './ingestion.js';
import type { Rows } from './rows/rows.js';
import { type FrameSource, isStore, rowsOfTable, tableFrom } from './source.js';
import { messagesBefore, type Offsets } from './streams/stream.js';
import type { Timeline } from './timeline.js';

/** One frame's place in an engine, from `bind` until it is closed. */
export class Binding {
  /** What keeps it current, if it has a store or a stream. */
  ingestion: Ingestion | undefined;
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
    const published = this.timeline.publish(this.name, { generation: { ...(first as Generation), time: Date.now() } });
    this.ingestion?.start();
    await published;
  }

  /** Rows that have every message before some offsets, as a generation that follows no other. */
  generationOf(rows: Rows, offsets: Offsets = {}): Generation {
    const shape = shapeOf(this.name, rows.layout, this.options, this.functions);
    return { shape, rows, offsets: { ...offsets }, epoch: messagesBefore(offsets), time: Date.now() };
  }

  /** Stops its refreshes and its stream. */
  close(): void {
    this.#closed.abort(new QuantframeError('CLOSED', `The frame ${this.name} was closed.`));
  }
}
