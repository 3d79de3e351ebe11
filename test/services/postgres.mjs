import assert from 'node:assert/strict';
import { it } from 'node:test';
import { postgresStore } from 'quantframe/postgres';

const { signal } = new AbortController();
const day = (number) => new Date(Date.UTC(2024, 0, number));

async function read(store, { head, conditions = [], by = 'read' } = {}) {
  const { schema, version } = head ?? (await store.head(signal));
  const columns = schema.map(({ name }) => name);
  const answer = await store[by]({ id: columns[0], time: columns[1], columns, conditions, version, signal });
  return { ...answer, rows: answer.table.toRows() };
}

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
       INSERT INTO "All Types" VALUES ('é😀', '1969-12-31', '2024-01-02 00:00', '2024-01-02 09:00+09', 0.1, 151.2,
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
      151.2,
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
}
