import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { type Connection, cancellable } from './cancel.js';
import { definitionsChanged } from './definitions.js';

const DEFAULT_TIMEOUT = '10min';
/** The server ends the transaction of a process that has been suspended, and so cannot end it itself. */
const IDLE_TIMEOUT = '5min';

/** Statements on a connection. */
export type TransactionWork<T> = (client: pg.ClientBase) => Promise<T>;

/** How to begin a transaction. */
export interface TransactionOptions {
  /** The longest time for a statement. By default the database's own limit applies, if it has one. */
  readonly timeoutSeconds?: number;
  /** The name of an exported snapshot to see, in place of the present state. */
  readonly snapshot?: string;
}

const ownLimitOr = (setting: string, limit: string): string =>
  `set_config('${setting}', coalesce(nullif(current_setting('${setting}'), '0'), '${limit}'), true)`;

/** Every setting is local to the transaction, since behind a pooler the next one may be another program's. */
function beginning({ timeoutSeconds, snapshot }: TransactionOptions): string {
  return `
    BEGIN; SELECT pg_last_wal_replay_lsn() AS replayed; COMMIT;
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    ${snapshot ? `SET TRANSACTION SNAPSHOT ${pg.escapeLiteral(snapshot)};` : ''}
    ${timeoutSeconds ? `SET LOCAL statement_timeout = ${Math.ceil(1000 * timeoutSeconds)};` : ''}
    SET LOCAL extra_float_digits = 3;
    SELECT ${ownLimitOr('statement_timeout', DEFAULT_TIMEOUT)},
      ${ownLimitOr('idle_in_transaction_session_timeout', IDLE_TIMEOUT)},
      pg_export_snapshot() AS snapshot, pg_backend_pid() AS pid, pg_last_wal_replay_lsn() AS replayed,
      extract(epoch FROM pg_postmaster_start_time()) || ' ' || visible AS visible,
      pg_is_in_recovery() AND pg_snapshot_xmin(visible) < pg_snapshot_xmax(visible) AS partial
    FROM pg_current_snapshot() visible;
    SAVEPOINT unlocked`;
}

/**
 * Text that is equal only for transactions that see the same rows. On a primary, a snapshot's own text is that. On a
 * standby it leaves out the transactions in progress (`GetSnapshotData` keeps them in `subxip`), so the replay position
 * is added, if that stood still while the snapshot was taken.
 */
function versionOf(before: pg.QueryResultRow, { visible, partial, replayed }: pg.QueryResultRow): string {
  if (!partial) return visible;
  return replayed === before.replayed ? `${visible} ${replayed}` : randomUUID();
}

/** A read-only transaction. Between reads it holds no locks, and does not keep the process alive. */
export class Transaction {
  /** Which rows it sees, and the name by which another transaction can see them too. */
  version = '';
  snapshot = '';
  /** Whether it runs through a pooler such as PgBouncer, which gives its clients process ids of its own making. */
  isPooled = false;
  readonly #client: Connection;
  #queue: Promise<unknown> = Promise.resolve();
  #ended: Promise<void> | undefined;

  private constructor(client: Connection) {
    this.#client = client;
  }

  /** Takes a connection from the pool, and keeps it until `end`. */
  static async begin(pool: pg.Pool, options: TransactionOptions, signal: AbortSignal): Promise<Transaction> {
    const client = (await pool.connect()) as Connection;
    try {
      const results = await cancellable(client, signal, () => client.query(beginning(options)));
      const [before, state] = [results].flat().flatMap(({ rows }) => rows);
      const isPooled = state.pid !== client.processID;
      const version = versionOf(before, state);
      return Object.assign(new Transaction(client), { version, snapshot: state.snapshot, isPooled });
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  /** Runs `work` after any earlier work. Gives undefined if what it read has been redefined since the snapshot. */
  run<T>(signal: AbortSignal, work: TransactionWork<T>): Promise<T | undefined> {
    return this.#inTurn(async (client) => {
      try {
        return await cancellable(client, signal, async () => {
          const result = await work(client);
          return (await definitionsChanged(client)) ? undefined : result;
        });
      } finally {
        // If the connection is lost, the next statement says so.
        await client.query('ROLLBACK TO unlocked').catch(() => {});
        client.unref();
      }
    });
  }

  /** Ends it after the work that is waiting. An idle connection would keep a place in a pooler's session pool. */
  end(): Promise<void> {
    return (this.#ended ??= this.#inTurn((client) =>
      client.query('ROLLBACK').then(() => client.release(this.isPooled), client.release),
    ));
  }

  #inTurn<T>(work: (client: Connection) => Promise<T>): Promise<T> {
    const done = this.#queue.then(() => {
      this.#client.ref();
      return work(this.#client);
    });
    this.#queue = done.catch(() => {});
    return done;
  }
}
