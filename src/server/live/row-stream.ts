import type { Table } from '../../data/table.js';
import type { Delivery } from '../../live/subscriber.js';
import type { Cost } from '../../runtime/runner.js';
import type { TimeText } from '../../store/describe.js';
import { checkCells, rowsText } from '../http/answer.js';
import type { Admission } from '../processors/admission.js';
import type { LiveRequest } from './live-query.js';
import { type Follower, LiveSource } from './live-source.js';

/** A subscription to closed bars or to a history. For closes, `after` is the id of an event. */
export type RowsRequest = LiveRequest & {
  readonly on?: 'change' | 'close';
  readonly history?: boolean;
  readonly after?: string;
};

/** The id of the place before any bar. */
const START = 'start';

/**
 * One client's closed bars, or its history and the changes to that. Nothing is skipped: rows wait in the engine's
 * backlog until they are durable and the client can take them. An event's id is its bar's time, so any replica can resume.
 */
export class RowStream extends LiveSource {
  /** Settles once the engine has computed the first rows. */
  readonly started: Promise<void>;
  #after: TimeText | undefined;
  #isOpen = false;
  #wake = (): void => {};

  constructor({ formula, after, ...request }: RowsRequest, admission: Admission, hasRoom: LiveSource['hasRoom']) {
    super(admission.context, hasRoom);
    const { signal, beforeUpdate, afterUpdate } = this;
    signal.addEventListener('abort', () => this.#wake());
    const closes = request.on === 'close' && { empty: true, after: after === START ? -Infinity : after };
    // Only the first rows queue as a query does, since writes wait for later ones.
    const beforeRun = (cost: Cost) => (this.#isOpen ? admission.checkCost(cost) : admission.bound().beforeRun(cost));
    const onError = (error: Error): void => this.close(error);
    const options = { ...request, ...closes, signal, onError, beforeUpdate, afterUpdate, beforeRun };
    this.started = this.context.versions.engine.subscribe(formula, this.#send, options).then((subscription) => {
      this.#after = subscription.after;
    }, onError);
  }

  /** Begins to send. Closes start with an event that has no rows and says where they began. */
  open(follower: Follower): void {
    this.#isOpen = true;
    if (this.#after !== undefined)
      this.#write(follower, this.context.versions.current.epoch, '[]', { bar: this.#after });
    this.#wake();
  }

  flush(): void {
    this.#wake();
  }

  sendTo(): void {
    this.#wake();
  }

  readonly #send = async (table: Table<unknown>, delivery: Delivery): Promise<void> => {
    const { versions, wal, limits } = this.context;
    checkCells(table, limits);
    wal.advance();
    while (!this.signal.aborted) {
      const [follower] = this.followers;
      const { epoch, snapshot } = versions.current;
      if (this.#isOpen && follower?.stream.isWritable && snapshot.epoch >= delivery.epoch) {
        return this.#write(follower, epoch, rowsText(table), delivery);
      }
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  };

  #write(
    { stream, name }: Follower,
    epoch: number,
    rows: string,
    { bar, reset }: Pick<Delivery, 'bar' | 'reset'>,
  ): void {
    const id = bar === undefined ? undefined : bar === -Infinity ? START : String(bar);
    const head = JSON.stringify({ epoch, bar: id, reset }).slice(0, -1);
    stream.send(name, `${id === undefined ? '' : `id: ${id}\n`}data: ${head},"rows":${rows}}\n\n`);
  }
}
