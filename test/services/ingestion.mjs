import assert from 'node:assert/strict';
import { it } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { Engine } from 'quantframe';
import { kafkaStream } from 'quantframe/kafka';
import { postgresStore } from 'quantframe/postgres';
import { assertClose } from '../../bench/harness.mjs';
import { until } from './processes.mjs';
import { dateOf } from './server-process.mjs';

const KEYS = { id: 'id', time: 'date', onError() {} };
const IDS = ['A', 'B', 'C'];

/** Each id has a row for each day, and its value is the number of the day. */
const fill = (table, from, to) =>
  `INSERT INTO ${table} SELECT id, '2020-01-01'::date + n, n FROM unnest('{A,B,C}'::text[]) id, generate_series(${from}, ${to - 1}) n`;
const create = (table, days) => `CREATE TABLE ${table} (id text, date date, x float8); ${fill(table, 0, days)}`;

function engineFor(test) {
  const engine = new Engine({ threads: 1 });
  test.after(() => engine.close());
  const values = async () => (await engine.history('x')).column('value').toValues();
  const holds = async (days) =>
    isDeepStrictEqual(
      await values(),
      IDS.flatMap(() => [...Array(days).keys()]),
    );
  return { engine, holds };
}

export default function ingestion(services) {
  it('answers from a subset and PostgreSQL as from the whole table', async (test) => {
    const { url, sql } = await services.database();
    await sql(`${create('split', 400)}; UPDATE split SET x = sin(x * ascii(id))`);
    const [whole, part] = [engineFor(test).engine, engineFor(test).engine];
    await whole.frames.bind('p', postgresStore({ url, table: 'split' }), KEYS);
    await part.frames.bind('p', postgresStore({ url, table: 'split' }), { ...KEYS, subset: "id == 'A'" });
    // The frame goes on reading the version that it loaded.
    await sql('UPDATE split SET x = 0');
    for (const formula of ['RANK(SMA(x, 5))', "EMA(x, 9, ['B'])"]) {
      const [actual, expected] = await Promise.all(
        [part, whole].map((one) => one.history(formula, { from: '2020-12-01' })),
      );
      for (const key of ['id', 'time'])
        assert.deepEqual(actual.column(key).toValues(), expected.column(key).toValues());
      // An exponential average fetches only the rows that can still move it, which may change its last bits.
      assertClose(actual.column('value').toArray(), expected.column('value').toArray(), { tolerance: 1e-12 });
    }
  });

  it('serves its last rows while PostgreSQL is killed in the middle of a refresh, and then catches up', async (test) => {
    const database = await services.database();
    await database.sql(`${create('kept', 2000)}; CREATE VIEW refreshed AS
      SELECT * FROM kept WHERE x <> 2500 OR pg_advisory_xact_lock_shared(1) IS NOT NULL`);
    const { engine, holds } = engineFor(test);
    const frame = await engine.frames.bind('p', postgresStore({ url: database.url, table: 'refreshed' }), {
      ...KEYS,
      refresh: 50,
    });
    // While this lock is held, a refresh stops after it has sent most of the rows.
    const locking = database.sql('SELECT pg_advisory_lock(1), pg_sleep(600)').catch(() => {});
    const lock = (granted) => async () =>
      (await database.sql("SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted = $1", [granted])).length;
    await until('the lock', lock(true));
    await database.sql(fill('kept', 2000, 3000));
    await until('a refresh to stop half way', lock(false));
    await database.kill();
    await locking;
    await until('the frame to be stale', () => frame.describe().stale);
    assert.ok(await holds(2000));
    await database.start();
    await until('every row', async () => (await holds(3000)) && !frame.describe().stale);
  });

  it("refuses a store's offsets in a topic that has been created again", async (test) => {
    const [broker, { url, sql }] = [await services.broker(), await services.database()];
    const send = (day) =>
      broker.send(
        'stored',
        IDS.map((id) => [0, { id, date: dateOf(day), x: day }]),
      );
    const bound = async (options) => {
      const { engine, holds } = engineFor(test);
      const stream = kafkaStream({ brokers: broker.brokers, topic: 'stored', ...options });
      await engine.frames.bind('p', postgresStore({ url, table: 'stored', offsets: 'stored_at' }), { ...KEYS, stream });
      return holds;
    };
    await broker.createTopic('stored', 1);
    await send(0);
    const { topicId } = await kafkaStream({ brokers: broker.brokers, topic: 'stored' }).open();
    await sql(`${create('stored', 1)}; CREATE TABLE stored_at ("partition" int, next_offset bigint, topic_id text)`);
    await sql('INSERT INTO stored_at VALUES (0, 3, $1)', [topicId]);
    assert.ok(await (await bound())(1));

    await broker.deleteTopic('stored');
    await broker.createTopic('stored', 1);
    for (const day of [1, 2]) await send(day);
    await assert.rejects(bound(), { code: 'OFFSET_GONE', message: /created again/ });
    assert.ok(await (await bound({ replaces: topicId }))(3));
    await sql("INSERT INTO stored_at VALUES (1, 0, 'another')");
    await assert.rejects(bound(), { message: /stored_at has offsets of several topics/ });
  });

  it('goes from the store to the topic with no gap, through a bad message and a killed broker', async (test) => {
    const [broker, { url, sql }] = [await services.broker(), await services.database()];
    await broker.createTopic('bars', 3);
    const send = (day) =>
      broker.send(
        'bars',
        IDS.flatMap((id, partition) => [-1, day].map((x) => [partition, { id, date: dateOf(day), x }])),
      );
    for (let day = 0; day < 20; day++) await send(day);
    await sql(
      `${create('fed', 10)}; CREATE TABLE fed_offsets AS SELECT p AS "partition", 20 AS next_offset FROM generate_series(0, 2) p`,
    );
    const { engine, holds } = engineFor(test);
    const stream = kafkaStream({ brokers: broker.brokers, topic: 'bars' });
    const frame = await engine.frames.bind('p', postgresStore({ url, table: 'fed', offsets: 'fed_offsets' }), {
      ...KEYS,
      stream,
    });
    assert.ok(await holds(20));

    await broker.send('bars', [[1, { id: 'B', date: 'never', x: 1 }]]);
    let [days, sending] = [20, true];
    const producer = (async () => {
      for (; sending; days++) await send(days);
    })();
    await until('more days', () => days > 60);
    await broker.kill();
    await until('the frame to be stale', () => frame.describe().stale);
    const atKill = days;
    await broker.start();
    await until('more days', () => days > atKill + 40);
    sending = false;
    await producer;
    await until('every row', async () => (await holds(days)) && !frame.describe().stale);
    assert.deepEqual(
      frame.badMessages.map(({ partition, offset }) => [partition, offset]),
      [[1, 40]],
    );
  });
}
