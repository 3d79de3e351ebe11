import pg from 'pg';
import { QuantframeError } from '../../errors/error.js';
import { Transaction, type TransactionWork } from './transaction.js';

/** A snapshot stops PostgreSQL from clearing away old rows, so it is not held for long. */
const HOLD_MS = 60_000;
/** Behind a pooler it also takes one of a few connections that others wait for, so it is held only while in use. */
const POOLED_IDLE_MS = 1000;
const MOST_HELD = 2;
const MOST_READS = 4;
const MOST_ATTEMPTS = 5;
/** The SQLSTATE of a statement that timed out or was cancelled. */
const QUERY_CANCELED = '57014';

/** A transaction that is kept open, so that later reads can see its version. */
interface Hold {
  readonly version: string;
  readonly transaction: Transaction;
  readonly needed: AbortSignal;
  readonly idleTimer: NodeJS.Timeout | undefined;
  readers: number;
  release(): void;
}

/** Reads versions of one database. Idle connections never keep a process alive. */
export class Database {
  readonly #pool: pg.Pool;
  /** The oldest first. */
  readonly #holds = new Set<Hold>();

  constructor(
    url: string,
    readonly name: string,
    readonly timeoutSeconds: number | undefined,
  ) {
    this.#pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: 'quantframe',
      max: MOST_READS + MOST_HELD,
      allowExitOnIdle: true,
      keepAlive: true,
      keepAliveInitialDelayMillis: 30_000,
      connectionTimeoutMillis: 30_000,
    });
    // A lost connection fails the query that is using it, if there is one. Unheard, it would end the process.
    this.#pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  /**
   * Runs `work` on the present state, which then stays readable for a while, or until `needed` aborts. `work` may give
   * the state a version of its own.
   */
  hold<T extends { version?: string }>(signal: AbortSignal, needed: AbortSignal, work: TransactionWork<T>) {
    return this.#answer(signal, async () => {
      const { transaction, result } = await this.#onPresent(signal, work);
      const version = result.version ?? transaction.version;
      if (signal.aborted || needed.aborted) await transaction.end();
      else this.#keep(version, transaction, needed);
      return { ...result, version };
    });
  }

  /** Runs `work` on a version if that is still held, and on the present state otherwise. */
  read<T>(wanted: string, signal: AbortSignal, work: TransactionWork<T>) {
    return this.#answer(signal, async () => {
      const hold = [...this.#holds].findLast(({ version }) => version === wanted);
      const table = hold && (await this.#onHeld(hold, signal, work));
      if (table) return { table, version: wanted };
      const { transaction, result } = await this.#onPresent(signal, work);
      await transaction.end();
      return { table: result, version: transaction.version };
    });
  }

  #keep(version: string, transaction: Transaction, needed: AbortSignal): void {
    for (const old of this.#holds) if (old.version === version && old.needed === needed) old.release();
    if (this.#holds.size === MOST_HELD) [...this.#holds][0].release();
    const release = (): void => {
      this.#holds.delete(hold);
      clearTimeout(timer);
      needed.removeEventListener('abort', release);
      transaction.end();
    };
    const timer = setTimeout(release, HOLD_MS).unref();
    const idleTimer = transaction.isPooled
      ? setTimeout(() => hold.readers === 0 && release(), POOLED_IDLE_MS).unref()
      : undefined;
    const hold: Hold = { version, transaction, needed, idleTimer, readers: 0, release };
    needed.addEventListener('abort', release);
    this.#holds.add(hold);
  }

  /** Gives undefined if the held version cannot be read any longer. */
  async #onHeld<T>(hold: Hold, signal: AbortSignal, work: TransactionWork<T>): Promise<T | undefined> {
    const { transaction: held } = hold;
    let own: Transaction | undefined;
    hold.readers++;
    try {
      // Reads run side by side on connections of their own, but a pooler may have no second one to give.
      own = held.isPooled ? undefined : await this.#begin(signal, held.snapshot);
      const result = await (own ?? held).run(signal, work);
      if (result === undefined) hold.release();
      return result;
    } catch (error) {
      if (signal.aborted || (error as pg.DatabaseError).code === QUERY_CANCELED) throw error;
      // The snapshot may be gone, or know other columns than the table has now. A real fault will show again.
      return undefined;
    } finally {
      hold.readers--;
      hold.idleTimer?.refresh();
      await own?.end();
    }
  }

  /** The caller must end the transaction. */
  async #onPresent<T>(signal: AbortSignal, work: TransactionWork<T>): Promise<{ transaction: Transaction; result: T }> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const transaction = await this.#begin(signal);
      let result: T | undefined;
      try {
        result = await transaction.run(signal, work);
        if (result !== undefined) return { transaction, result };
      } finally {
        if (result === undefined) await transaction.end();
      }
    }
    throw new Error(`its definition changed during each of ${MOST_ATTEMPTS} reads`);
  }

  #begin(signal: AbortSignal, snapshot?: string): Promise<Transaction> {
    return Transaction.begin(this.#pool, { timeoutSeconds: this.timeoutSeconds, snapshot }, signal);
  }

  /** Names the store in a failure. An abort rejects at once, while the statement is stopped in the background. */
  #answer<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      work()
        .then(resolve, (error) => reject(error instanceof QuantframeError ? error : this.#failure(error)))
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }

  #failure(cause: NodeJS.ErrnoException): QuantframeError {
    const remedy = cause.code === QUERY_CANCELED ? ' If it needs longer, raise timeoutSeconds.' : '';
    return new QuantframeError('STORE_FAILED', `${this.name}: ${cause.message || cause.code}.${remedy}`, { cause });
  }
}
