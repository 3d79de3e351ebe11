import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { it } from 'node:test';
import pg from 'pg';
import { Engine } from 'quantframe';
import { postgresStore } from 'quantframe/postgres';
import { startDatabase, startPooler } from './database.mjs';
import { until } from './processes.mjs';

const { signal } = new AbortController();
setMaxListeners(0, signal);
const day = (number) => new Date(Date.UTC(2024, 0, number));

async function read(store, { head, conditions = [], by = 'read' } = {}) {
  const { schema, version } = head ?? (await store.head(signal));
  const columns = schema.map(({ name }) => name);
  const answer = await store[by]({ id: columns[0], time: columns[1], columns, conditions, version, signal });
  return { ...answer, rows: answer.table.toRows() };
}

/** The id and x of each row of a frame, in an engine that closes with the test. */
async function bound(test, store, options) {
  const engine = new Engine({ threads: 1 });
  test.after(() => engine.close());
  const frame = await engine.frames.bind('p', store, { id: 'id', time: 'step', ...options });
  const rows = async (formula = 'x') => (await engine.history(formula)).toRows().map(({ id, value }) => [id, value]);
  return { engine, frame, rows };
}

/** A URL whose connections can be told apart, and a count of those that are in a state. */
function watched(database, name, url = database.url) {
  const sessions = 'SELECT FROM pg_stat_activity WHERE application_name = $1 AND state = $2';
  const count = async (state) => (await database.sql(sessions, [name, state])).length;
  const none = (state) => until(`no session to be ${state}`, async () => (await count(state)) === 0, 5);
  return { url: `${url}?application_name=${name}`, count, none };
}

const rowsOf = (x) => `SELECT * FROM (VALUES ('A', 1, ${x}), ('B', 1, ${x})) v (id, step, x)`;
const PARTITIONED = `CREATE TABLE t (id text, step int, x int) PARTITION BY LIST (id);
  CREATE TABLE a PARTITION OF t FOR VALUES IN ('A'); CREATE TABLE b PARTITION OF t FOR VALUES IN ('B');
  INSERT INTO t ${rowsOf(1)}`;

/** Ways to make every x of t be 1, and then 2, that a snapshot does not hide. */
const REDEFINITIONS = {
  'a table that is swapped by RENAME': [
    `CREATE TABLE t AS ${rowsOf(1)}; CREATE TABLE next AS ${rowsOf(2)}`,
    'ALTER TABLE t RENAME TO old; ALTER TABLE next RENAME TO t',
  ],
  'a table that is dropped and made again': [
    `CREATE TABLE t AS ${rowsOf(1)}`,
    `DROP TABLE t; CREATE TABLE t AS ${rowsOf(2)}`,
  ],
  'a schema that is swapped': [
    `CREATE TABLE t AS ${rowsOf(1)}; CREATE SCHEMA staged; CREATE TABLE staged.t AS ${rowsOf(2)}`,
    'ALTER SCHEMA $schema RENAME TO retired; ALTER SCHEMA staged RENAME TO $schema',
  ],
  'columns that are swapped': [
    `CREATE TABLE t AS SELECT *, 2 AS y FROM (${rowsOf(1)}) r`,
    'ALTER TABLE t RENAME x TO z; ALTER TABLE t RENAME y TO x; ALTER TABLE t RENAME z TO y',
  ],
  'a view that is replaced beneath another': [
    `CREATE VIEW beneath AS ${rowsOf(1)}; CREATE VIEW t AS TABLE beneath`,
    `CREATE OR REPLACE VIEW beneath AS ${rowsOf(2)}`,
  ],
  'a function that is replaced': [
    `CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1'; CREATE VIEW t AS ${rowsOf('f()')}`,
    "CREATE OR REPLACE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 2'",
  ],
  'a dropped partition': [PARTITIONED, 'DROP TABLE b; UPDATE t SET x = 2', 1],
  'an attached partition': [
    `${PARTITIONED}; CREATE TABLE c AS SELECT 'B' AS id, 1 AS step, 2 AS x`,
    "ALTER TABLE t DETACH PARTITION b; ALTER TABLE t ATTACH PARTITION c FOR VALUES IN ('B'); UPDATE t SET x = 2",
  ],
  'a materialized view that is refreshed': [
    `CREATE TABLE source AS ${rowsOf(1)}; CREATE MATERIALIZED VIEW t AS TABLE source`,
    'UPDATE source SET x = 2; REFRESH MATERIALIZED VIEW t',
  ],
  'a detached partition': [PARTITIONED, 'ALTER TABLE t DETACH PARTITION b; UPDATE t SET x = 2', 1],
};

export default function postgres(services) {
  async function storeOf(table, sql) {
    const database = await services.database();
    await database.sql(sql);
    return [database, postgresStore({ url: database.url, table })];
  }

  it('reads each type, with nulls', async () => {
    const [, store] = await storeOf(
      '"All Types"',
      `CREATE TABLE "All Types" ("the ""id""" varchar, d date, t timestamp, z timestamptz, f float8, r real,
         n numeric, s int2, b int8, yes bool, j json);
       INSERT INTO "All Types" VALUES ('é😀', '1969-12-31', '2024-01-02 00:00', '2024-01-02 09:00+09', 0.1, 12345.67,
         1.25, -3, 9007199254740993, true, '[1]');
       INSERT INTO "All Types" (d, t, f) VALUES ('infinity', '-infinity', 'NaN')`,
    );
    const { rows } = await read(store);
    const values = [
      'é😀',
      new Date('1969-12-31'),
      day(2),
      day(2),
      0.1,
      12345.67,
      1.25,
      -3,
      9007199254740993n,
      true,
      '[1]',
    ];
    assert.deepEqual(rows.map(Object.values), [values, values.map(() => null)]);
    assert.doesNotMatch(store.name, /secret/);
    for (const column of ['t', 'z']) {
      assert.equal((await read(store, { conditions: [{ column, operator: '==', value: day(2) }] })).rows.length, 1);
    }
  });

  it('pushes conditions down, and keeps their values out of the SQL', async () => {
    const ids = ["'); DROP TABLE pushed; --", 'a,b', '"{}\\', 'NULL', '$1', 'B', 'a'];
    const [database, store] = await storeOf('pushed', 'CREATE TABLE pushed (id text, date date, x float8, n int4)');
    const fill =
      "INSERT INTO pushed SELECT id, '2023-12-31'::date + n, n, n FROM unnest($1::text[]) id, generate_series(1, 200) n";
    await database.sql(fill, [ids]);
    await database.sql("UPDATE pushed SET x = 'NaN' WHERE n = 200");
    const count = async (...conditions) => (await read(store, { conditions })).rows.length;
    for (const id of ids) assert.equal(await count({ column: 'id', operator: 'in', values: [id, 'zero\0'] }), 200);
    assert.equal(await count({ column: 'id', operator: 'in', values: [] }), 0);
    assert.equal(await count({ column: 'id', operator: '>', value: 'Z' }), 400);
    assert.equal(await count({ column: 'x', operator: '>', value: 198 }), 7);
    assert.equal(await count({ column: 'n', operator: '<', value: 2.5 }, { column: 'n', operator: '!=', value: 1 }), 7);
    const conditions = [
      { column: 'id', operator: '==', value: 'a' },
      { column: 'date', operator: '>=', value: day(3) },
      { column: 'date', operator: '<=', value: day(5) },
    ];
    assert.deepEqual((await read(store, { conditions, by: 'census' })).rows, [
      { id: 'a', rows: 3, first: day(3), last: day(5) },
    ]);
    await assert.rejects(count({ column: 'x; --', operator: '>', value: 1 }), { code: 'UNKNOWN_COLUMN' });
  });

  it('reads the version that it is asked for, or says that it could not', async () => {
    const [database, store] = await storeOf('moving', "CREATE TABLE moving AS SELECT 'A' AS id, 1 AS step");
    const head = await store.head(signal);
    assert.equal((await store.head(signal)).version, head.version);
    await database.sql('UPDATE moving SET step = 2');
    const old = await read(store, { head });
    assert.deepEqual([old.version, old.rows], [head.version, [{ id: 'A', step: 1 }]]);
    // To the held snapshot the table would now look empty.
    await database.sql("TRUNCATE moving; INSERT INTO moving VALUES ('A', 3)");
    const newer = await read(store, { head });
    assert.notEqual(newer.version, head.version);
    assert.deepEqual(newer.rows, [{ id: 'A', step: 3 }]);
  });

  it('names a table that does not exist, and stops when it is told to', async () => {
    const [database, slow] = await storeOf('slow', "CREATE VIEW slow AS SELECT 'A' AS id, 1 AS step FROM pg_sleep(30)");
    const missing = postgresStore({ url: database.url, table: 'nowhere' });
    await assert.rejects(missing.head(signal), { code: 'STORE_FAILED', message: /"nowhere" does not exist/ });
    const request = { id: 'id', time: 'step', columns: ['id'], conditions: [], version: '' };
    await assert.rejects(slow.read({ ...request, signal: AbortSignal.timeout(200) }), { name: 'TimeoutError' });
  });

  for (const [index, [what, [before, change, ids = 2]]] of Object.entries(REDEFINITIONS).entries()) {
    it(`does not mix old and new rows after ${what}`, async (test) => {
      const schema = `redefined${index}`;
      const inSchema = (sql) => `SET search_path = ${schema}; ${sql.replaceAll('$schema', schema)}`;
      const [database, store] = await storeOf(`${schema}.t`, `CREATE SCHEMA ${schema}; ${inSchema(before)}`);
      const { rows } = await bound(test, store, { subset: "id == 'A'", cacheBytes: 0 });
      const both = (x) => ['A', 'B'].map((id) => [id, x]);
      // A change that is rolled back leaves its mark in the catalog too.
      await database.sql(`BEGIN; ${inSchema(change)}; ROLLBACK`);
      const head = await store.head(signal);
      assert.equal((await read(store, { head })).version, head.version);
      assert.deepEqual(await rows(), both(1));
      await database.sql(inSchema(change));
      assert.deepEqual(await rows(), both(2).slice(0, ids));
    });
  }

  it('sees on a hot standby a commit that leaves the text of its snapshot as it was', async (test) => {
    const primary = await services.database();
    await primary.sql(`CREATE TABLE replayed AS ${rowsOf(1)}; CREATE TABLE elsewhere ()`);
    const standby = await startDatabase(primary);
    test.after(() => standby.stop());
    const replayed = async () => {
      const [{ lsn }] = await primary.sql('SELECT pg_current_wal_lsn() AS lsn');
      await until('replay', async () => (await standby.sql('SELECT WHERE pg_last_wal_replay_lsn() >= $1', [lsn]))[0]);
    };
    // The writer's transaction lies between an older one that stays open and a newer one that has ended.
    const [oldest, writer] = [new pg.Client(primary.url), new pg.Client(primary.url)];
    for (const client of [oldest, writer]) {
      await client.connect();
      test.after(() => client.end());
      await client.query('BEGIN; INSERT INTO elsewhere DEFAULT VALUES');
    }
    await writer.query('UPDATE replayed SET x = 2');
    await primary.sql('INSERT INTO elsewhere DEFAULT VALUES');
    await replayed();
    const { frame, rows } = await bound(test, postgresStore({ url: standby.url, table: 'replayed' }));
    await writer.query('COMMIT');
    await replayed();
    await frame.refresh();
    assert.deepEqual(await rows(), [
      ['A', 2],
      ['B', 2],
    ]);
  });

  it("runs a view in the session's time zone, as SQL shows it to the user", async () => {
    const view = "CREATE VIEW zoned AS SELECT 'A' AS id, '2024-01-01 20:00Z'::timestamptz::date AS date";
    const [, store] = await storeOf('zoned', view);
    const conditions = [{ column: 'date', operator: '==', value: day(2) }];
    assert.deepEqual((await read(store, { conditions })).rows, [{ id: 'A', date: day(2) }]);
  });

  it('keeps numeric keys apart that a double would merge', async (test) => {
    const cases = [
      ['numeric(18)', [9007199254740992n, 9007199254740993n]],
      ['numeric(20)', ['18446744073709551614', '18446744073709551615']],
      ['numeric', ['0.10000000000000000001', '0.10000000000000000002']],
      ['numeric(15)', [1, 2]],
    ];
    for (const [index, [type, ids]] of cases.entries()) {
      const [, store] = await storeOf(
        `wide${index}`,
        `CREATE TABLE wide${index} (id ${type}, step numeric(19), x int); INSERT INTO wide${index} VALUES
           (${ids[0]}, 1700000000000000001, 1), (${ids[1]}, 1700000000000000002, 2), (${ids[1]}, 1700000000000000003, 3)`,
      );
      for (const options of [
        {},
        { storage: 'read-through' },
        { subset: [{ column: 'id', operator: '==', value: ids[1] }] },
      ]) {
        const { rows } = await bound(test, store, { ...options, id: 'ID' });
        assert.deepEqual(await rows(), [
          [ids[0], 1],
          [ids[1], 2],
          [ids[1], 3],
        ]);
      }
    }
  });

  it('tells ids apart that a collation finds equal', async (test) => {
    const [, store] = await storeOf(
      'cased',
      `CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
       CREATE TABLE cased (id text COLLATE caseless, step int, x int); INSERT INTO cased VALUES ('abc', 1, 1), ('ABC', 1, 2)`,
    );
    for (const options of [{ storage: 'read-through' }, { subset: "id == 'abc'" }, { subset: "id != 'abc'" }]) {
      assert.deepEqual(await (await bound(test, store, options)).rows(), [
        ['ABC', 2],
        ['abc', 1],
      ]);
    }
  });

  it('looks ids of each type up in their index', async () => {
    const database = await services.database();
    const labels = Array.from({ length: 300 }, (_, n) => `'${n}'`);
    await database.sql(`CREATE EXTENSION citext; CREATE TYPE label AS ENUM (${labels});
      CREATE DOMAIN tag AS label; CREATE DOMAIN ticker AS tag`);
    const types = ['uuid', 'char(8)', 'citext', 'label', 'ticker', 'smallint', 'varchar(8)', 'numeric', 'numeric(9)'];
    for (const [index, type] of types.entries()) {
      // The view fails on the rows of the last id, which only a scan of the whole table reaches.
      const id = `${type === 'uuid' ? 'md5(n::text)' : 'n::text'}::${type}`;
      const [, store] = await storeOf(
        `guarded${index}`,
        `CREATE TABLE keyed${index} AS SELECT ${id} AS id, step, n FROM generate_series(0, 299) n, generate_series(1, 100) step;
         CREATE INDEX ON keyed${index} (id, step); ANALYZE keyed${index};
         CREATE VIEW guarded${index} AS SELECT * FROM keyed${index} WHERE 1 / (299 - n) IS NOT NULL`,
      );
      const [{ text }] = await database.sql(`SELECT id::text AS text FROM keyed${index} WHERE n = 7 LIMIT 1`);
      const isText = (await store.head(signal)).schema[0].type.kind === 'string';
      const values = isText ? [text, 'no such id', `${text} `] : [7, 100_000];
      const { rows } = await read(store, { conditions: [{ column: 'id', operator: 'in', values }] });
      assert.deepEqual(
        rows.map(({ n }) => n),
        Array(100).fill(7),
        type,
      );
    }
  });

  it('holds a transaction only while a frame may read it', async (test) => {
    const [database] = await storeOf('held', `CREATE TABLE held AS ${rowsOf(1)}`);
    const { url, count, none } = watched(database, 'holding');
    const store = postgresStore({ url, table: 'held' });
    await (await bound(test, store)).frame.refresh();
    await none('idle in transaction');
    const { engine, rows } = await bound(test, store, { storage: 'read-through' });
    // Another frame of the same store lets go of its own hold only.
    await bound(test, store);
    await database.sql('UPDATE held SET x = 2');
    assert.deepEqual(await rows(), [
      ['A', 1],
      ['B', 1],
    ]);
    assert.equal(await count('idle in transaction'), 1);
    await engine.close();
    await none('idle in transaction');
  });

  it('gives up on a statement at its time limit', async () => {
    const [{ url }] = await storeOf('late', `CREATE VIEW late AS ${rowsOf(1)} WHERE pg_sleep(30) IS NOT NULL`);
    const timedOut = { code: 'STORE_FAILED', message: /statement timeout.*timeoutSeconds/ };
    await assert.rejects(read(postgresStore({ url, table: 'late', timeoutSeconds: 0.5 })), timedOut);
    await assert.rejects(read(postgresStore({ url: `${url}?statement_timeout=500`, table: 'late' })), timedOut);
    const [, store] = await storeOf(
      'limits',
      "CREATE VIEW limits AS SELECT current_setting('statement_timeout') AS id",
    );
    assert.deepEqual((await read(store)).rows, [{ id: '10min' }]);
    assert.throws(() => postgresStore({ url, table: 'late', timeoutSeconds: '5' }), { code: 'BAD_OPTION' });
  });

  for (const mode of [undefined, 'transaction', 'session']) {
    const route = mode ? `through a ${mode} pool of one connection` : 'on a direct connection';
    const reach = async (test) => {
      const database = await services.database();
      const pooler = mode && (await startPooler(database, mode));
      test.after(() => pooler?.stop());
      return [database, pooler ?? database];
    };

    it(`stops an aborted read on the server and keeps its version, ${route}`, async (test) => {
      const [database, entry] = await reach(test);
      const table = `sleepy_${mode}`;
      const { url, none } = watched(database, table, entry.url);
      await database.sql(`CREATE VIEW ${table} AS
        SELECT *, pg_sleep(CASE id WHEN 'B' THEN 60 ELSE 0 END)::text AS slow FROM (${rowsOf(1)}) r`);
      const store = postgresStore({ url, table });
      const head = await store.head(signal);
      const stop = new AbortController();
      const request = { id: 'id', time: 'step', columns: ['slow'], conditions: [], version: head.version };
      const reading = store.read({ ...request, signal: stop.signal });
      const sleeping = "SELECT FROM pg_stat_activity WHERE application_name = $1 AND wait_event = 'PgSleep'";
      await until('the read to start', async () => (await database.sql(sleeping, [table])).length);
      stop.abort();
      await assert.rejects(reading, { name: 'AbortError' });
      const next = await read(store, { head, conditions: [{ column: 'id', operator: '==', value: 'A' }] });
      assert.deepEqual([next.version, next.rows.length], [head.version, 1]);
      await none('active');
    });

    if (!mode) continue;
    it(`serves several frames and other programs ${route}`, { timeout: 20_000 }, async (test) => {
      const [database, pooler] = await reach(test);
      const table = `pooled_${mode}`;
      await database.sql(`CREATE TABLE ${table} AS ${rowsOf(1)}`);
      const frames = [];
      for (const options of [{}, { subset: "id == 'A'" }]) {
        frames.push(await bound(test, postgresStore({ url: pooler.url, table }), options));
      }
      await pooler.sql(`UPDATE ${table} SET x = 2`);
      assert.deepEqual(await frames[0].rows(), [
        ['A', 1],
        ['B', 1],
      ]);
      assert.deepEqual(await frames[1].rows(), [
        ['A', 2],
        ['B', 2],
      ]);
    });
  }
}
