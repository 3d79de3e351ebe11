import { EventEmitter, once } from 'node:events';
import type { Engine } from '../../api/engine/engine.js';
import type { Snapshot } from '../../api/engine/snapshot.js';
import { QuantframeError } from '../../errors/error.js';
import type { LogSummary } from './server-state.js';

/** How long a request waits for a replica that is behind its client. */
const CATCH_UP_MS = 1000;

/** Where the write-ahead log stood at one epoch. A checkpoint stores these keys. */
export interface LogState extends LogSummary {
  readonly epoch: number;
  /** Where the next entry will be. */
  readonly position: number;
  /** Epochs up to this one may be used without a further entry. */
  readonly reserved?: number;
}

/** All frames and functions at one epoch, as in MVCC. It is reference-counted by `hold` and `release`. */
export class Version {
  #holders = 1;

  private constructor(
    readonly logState: LogState,
    readonly functionsVersion: number,
    readonly snapshot: Snapshot,
  ) {}

  /** The engine as it is now, held once. */
  static async of(engine: Engine, logState: LogState): Promise<Version> {
    return new Version(logState, engine.functions.version, await engine.snapshot());
  }

  get epoch(): number {
    return this.logState.epoch;
  }

  hold(): this {
    this.#holders++;
    return this;
  }

  release(): void {
    if (--this.#holders === 0) this.snapshot.release();
  }
}

/** The committed version that clients read. The engine runs ahead of it, by changes that are not yet durable. */
export class Versions extends EventEmitter<{ version: [Version] }> {
  #current: Version | undefined;

  constructor(readonly engine: Engine) {
    super();
    this.setMaxListeners(0);
  }

  get started(): boolean {
    return this.#current !== undefined;
  }

  get current(): Version {
    if (this.#current) return this.#current;
    throw new QuantframeError('NOT_READY', 'The server is not ready.');
  }

  /** Whether something has changed the engine outside the log: a refresh, a processor, or the host program. */
  get isBehindEngine(): boolean {
    const { snapshot, functionsVersion } = this.current;
    return snapshot.epoch !== this.engine.epoch || functionsVersion !== this.engine.functions.version;
  }

  /** Takes over the caller's hold on the version. */
  publish(version: Version): void {
    this.#current?.release();
    this.#current = version;
    this.emit('version', version);
  }

  /** Waits a little for an epoch that a client has seen on another replica. */
  async reach(epoch: number): Promise<void> {
    for (let signal: AbortSignal | undefined; this.current.epoch < epoch; ) {
      await once(this, 'version', { signal: (signal ??= AbortSignal.timeout(CATCH_UP_MS)) }).catch(() => {
        throw new QuantframeError('BEHIND', `This replica is at epoch ${this.current.epoch}, before ${epoch}.`);
      });
    }
  }

  close(): void {
    this.#current?.release();
    this.#current = undefined;
  }
}
