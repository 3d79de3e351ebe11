import pg from 'pg';
import { QuantframeError } from '../../errors/error.js';

/** A snapshot stops PostgreSQL from clearing away old rows, so it is not held for long. */
const HOLD_MS = 60_000;
const MOST_HELD = 2;
const BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL TimeZone = 'UTC'";

/** The transactions that have ended. Two snapshots with the same text see the same rows. */
const VERSION = "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || pg_current_snapshot() AS version";

/**
 * TRUNCATE and some kinds of ALTER TABLE give a table a new file, which looks empty to an older snapshot. This finds
 * any relation that the transaction has read whose file is not the one that its snapshot knows.
 */
const REWRITTEN = `
  SELECT FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
  WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
    AND (c.oid IS NULL OR c.relfilenode NOT IN (0, pg_relation_filenode(c.oid)))`;

/** The version that a transaction sees. */
export async function versionOf(client: pg.ClientBase): Promise<string> {
  return (await client.query(VERSION)).rows[0].version;
}

/** Read-only transactions on one database. Idle connections never keep a process alive. */
export class Database {
  readonly #pool: pg.Pool;
  readonly #held = new Map<string, { readonly snapshot: string; release(): void }>();

  constructor(
    url: string,
    readonly name: string,
  ) {
    this.#pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: 'quantframe',
      max: 4 + MOST_HELD,
      allowExitOnIdle: true,
      keepAlive: true,
      connectionTimeoutMillis: 30_000,
    });
    // A lost connection fails the query that is using it, if there is one. Unheard, it would end the process.
    this.#pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  /** Runs `work` on the present state, which then stays readable for a while as the version that `work` gave. */
  hold<T extends { version: string }>(signal: AbortSignal, work: (client: pg.ClientBase) => Promise<T>): Promise<T> {
    return this.#connected(signal, async (client, keep) => {
      // The savepoint lets go of the locks that `work` takes, so that holding a version blocks nobody.
      await client.query(BEGIN);
      const { snapshot } = (await client.query('SELECT pg_export_snapshot() AS snapshot')).rows[0];
      await client.query('SAVEPOINT head');
      const result = await work(client);
      await client.query('ROLLBACK TO head');
      const release = (): void => {
        if (this.#held.get(result.version)?.snapshot !== snapshot) return;
        this.#held.delete(result.version);
        client.release(true);
      };
      this.#held.get(result.version)?.release();
      if (this.#held.size === MOST_HELD) [...this.#held.values()][0].release();
      this.#held.set(result.version, { snapshot, release });
      setTimeout(release, HOLD_MS).unref();
      keep();
      return result;
    });
  }

  /** Runs `work` on a version if that is still held, and on the present state otherwise. */
  read<T>(wanted: string, signal: AbortSignal, work: (client: pg.ClientBase) => Promise<T>) {
    return this.#connected(signal, async (client) => {
      for (let held = this.#held.get(wanted); ; held = undefined) {
        await client.query(BEGIN);
        const entered =
          !held ||
          (await client.query(`SET TRANSACTION SNAPSHOT ${pg.escapeLiteral(held.snapshot)}`).catch(() => undefined));
        const answer = entered && { version: held ? wanted : await versionOf(client), table: await work(client) };
        const sound = answer && (await client.query(REWRITTEN)).rowCount === 0;
        await client.query('ROLLBACK');
        if (sound) return answer;
        held?.release();
      }
    });
  }

  async #connected<T>(signal: AbortSignal, work: (client: pg.PoolClient, keep: () => void) => Promise<T>): Promise<T> {
    let client: pg.PoolClient | undefined;
    const release = (broken: boolean): void => {
      client?.release(broken);
      client = undefined;
    };
    const abort = (): void => release(true);
    const keep = (): void => {
      (client as unknown as { unref(): void }).unref();
      client = undefined;
    };
    try {
      client = await this.#pool.connect();
      signal.throwIfAborted();
      signal.addEventListener('abort', abort);
      return await work(client, keep);
    } catch (error) {
      release(true);
      signal.throwIfAborted();
      if (error instanceof QuantframeError) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      throw new QuantframeError('STORE_FAILED', `${this.name}: ${message || code}.`, { cause: error });
    } finally {
      signal.removeEventListener('abort', abort);
      release(false);
    }
  }
}
