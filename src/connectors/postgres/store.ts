import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { FLOAT } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { HeadRequest, Store, StoreAnswer, StoreRequest } from '../../store/external/store.js';
import { checkRange } from '../../store/frame-options.js';
import type { Offsets } from '../../store/streams/stream.js';
import { copyOut } from './copy.js';
import { Database } from './database.js';
import { describe, fieldOf, type PostgresRelation, type SqlField } from './relation.js';
import { where } from './where.js';

/** PostgreSQL keeps the limit as 32 bits of milliseconds. */
const MOST_TIMEOUT_SECONDS = 2_147_483;

/** A table or view of a PostgreSQL database. */
export interface PostgresOptions {
  /** Such as `postgres://user:password@host/database`. What it leaves out comes from PGPASSWORD and its kin. */
  readonly url: string;
  /** The name as SQL would spell it: `prices`, `market.prices`, `"Prices"`. */
  readonly table: string;
  /** The columns to offer. The default is all. */
  readonly columns?: readonly string[];
  /** If the table is filled from the frame's stream, a table of `partition`, `next_offset` and optionally `topic_id`. */
  readonly offsets?: string;
  /** The longest that one statement may run. The default is the database's `statement_timeout`, or else 600. */
  readonly timeoutSeconds?: number;
}

async function offsetsIn(client: pg.ClientBase, table: string): Promise<{ offsets: Offsets; topicId?: string }> {
  const relation = await describe(client, table, {});
  for (const name of ['partition', 'next_offset']) fieldOf(relation, name);
  const idColumn = relation.fields.some(({ name }) => name === 'topic_id') ? ', topic_id' : '';
  const { rows } = await client.query(`SELECT "partition", next_offset${idColumn} FROM ${relation.sql}`);
  const ids = [...new Set(rows.flatMap((row) => row.topic_id ?? []))];
  if (ids.length > 1) {
    throw new QuantframeError('BAD_ROWS', `${relation.sql} has offsets of several topics: ${ids.join(', ')}.`);
  }
  return { offsets: Object.fromEntries(rows.map((row) => [row.partition, Number(row.next_offset)])), topicId: ids[0] };
}

function nameOf(url: string, table: string): string {
  const { host, pathname } = URL.parse(url) ?? {};
  return `postgres://${host ?? ''}${pathname ?? ''} ${table}`;
}

/** A PostgreSQL table or view as the store of a frame. It only ever reads. */
export function postgresStore(options: PostgresOptions): Store {
  checkOptions('postgresStore', options, ['url', 'table', 'columns', 'offsets', 'timeoutSeconds']);
  const { url, table, columns, offsets, timeoutSeconds } = options;
  if (!/^postgres(ql)?:\/\//.test(url) || typeof table !== 'string') {
    throw new QuantframeError('BAD_OPTION', "postgresStore needs { url: 'postgres://…', table: 'prices' }.");
  }
  checkRange('timeoutSeconds', timeoutSeconds, 0.001, MOST_TIMEOUT_SECONDS);
  const database = new Database(url, nameOf(url, table), timeoutSeconds);

  const select = (
    request: StoreRequest,
    pick: (relation: PostgresRelation) => SqlField[],
    tail = '',
  ): Promise<StoreAnswer> =>
    database.read(request.version, request.signal, async (client) => {
      const relation = await describe(client, table, { columns, id: request.id, time: request.time });
      const filter = await where(client, relation, request.conditions);
      return copyOut(client, pick(relation), `FROM ${relation.sql} ${filter} ${tail}`);
    });

  return {
    name: database.name,
    head: (signal, { id, time, needed = signal }: Partial<HeadRequest> = {}) =>
      database.hold(signal, needed, async (client) => {
        const { fields, volatile } = await describe(client, table, { columns, id, time });
        return {
          schema: fields.map(({ name, type }) => ({ name, type })),
          version: volatile ? randomUUID() : undefined,
          ...(offsets !== undefined && (await offsetsIn(client, offsets))),
        };
      }),
    read: (request) => select(request, (relation) => request.columns.map((name) => fieldOf(relation, name))),
    census(request) {
      const summary = (relation: PostgresRelation): SqlField[] => {
        const { type, sql } = fieldOf(relation, request.time);
        return [
          { ...fieldOf(relation, request.id), name: 'id' },
          { name: 'rows', type: FLOAT, sql: 'count(*)::float8' },
          { name: 'first', type, sql: `min(${sql})` },
          { name: 'last', type, sql: `max(${sql})` },
        ];
      };
      return select(request, summary, 'GROUP BY 1');
    },
  };
}
