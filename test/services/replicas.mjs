import assert from 'node:assert/strict';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataFrame, Engine } from 'quantframe';
import { Client } from 'quantframe/client';
import { toJson } from 'quantframe/io';
import { random } from '../../bench/market.mjs';
import { meanwhile } from '../../bench/server/load.mjs';
import { until } from './processes.mjs';
import { dateOf, PRICES, serverProcess, TOKEN } from './server-process.mjs';

/** Its value depends on every row of every id. */
const FORMULAS = { sum: 'CUMSUM(Close)', rank: 'RANK(CUMSUM(Close))' };
const HEDGE_MS = 100;
const p99 = (times) => times.toSorted((a, b) => a - b)[Math.ceil(0.99 * times.length) - 1];

/** Two replicas of a topic with three partitions, to which new rows and revisions keep coming. */
async function replicasOf(test, broker, topic) {
  await broker.createTopic(topic, 3);
  const config = {
    connectors: { bus: { type: 'kafka', brokers: broker.brokers } },
    datasets: { prices: { ...PRICES, stream: { connector: 'bus', topic } } },
    checkpointSeconds: 0.5,
  };
  const [rows, next] = [new Map(), random(3)];
  let sent = 0;
  const stopSending = meanwhile(async () => {
    const bars = Array.from({ length: 30 }, (_, i) => ({
      id: `S${i}`,
      date: dateOf(Math.floor(sent / 3)),
      Close: next(),
    }));
    for (const bar of bars) rows.set(bar.id + bar.date, bar);
    await broker.send(
      topic,
      bars.map((bar, i) => [i % 3, bar]),
    );
    await sleep(10, sent++);
  });
  // A hook that throws would skip those that stop the servers.
  test.after(() => Promise.allSettled([stopSending()]));
  const servers = await Promise.all([1, 2].map(async () => (await serverProcess(test, config)).start()));
  const batches = async (count) => {
    const goal = sent + count;
    await until('more batches', () => sent >= goal);
  };
  /** Stops the rows, and waits until each replica gives what one engine does over all of them. */
  async function settle() {
    await stopSending();
    const engine = new Engine({ threads: 1 });
    const columns = Object.keys(PRICES.columns).map((name) => [name, Array.from(rows.values(), (row) => row[name])]);
    await engine.frames.bind('p', DataFrame.from(Object.fromEntries(columns)), { id: 'id', time: 'date' });
    const expected = JSON.parse(toJson(await engine.latest(FORMULAS)));
    const agrees = async ({ url }) => assert.deepEqual((await new Client(url).latest(FORMULAS)).rows, expected) ?? true;
    for (const server of servers) await until('the last rows', () => agrees(server));
    return expected;
  }
  return { servers, urls: servers.map(({ url }) => url), config, batches, settle };
}

export default function replicas(services) {
  it('gives one answer for each epoch, and fails no request, as each replica is killed and restarted', async (test) => {
    const { servers, urls, batches, settle } = await replicasOf(test, await services.broker(), 'killed');
    const [answers, epochsAt] = [new Map(), urls.map(() => new Set())];
    const note = ({ epoch, rows }) => {
      assert.deepEqual(rows, answers.get(epoch) ?? rows, `Epoch ${epoch} has two answers.`);
      answers.set(epoch, rows);
      return epoch;
    };
    let [requests, live] = [0, { epoch: 0 }];
    const faults = [];
    const follow = (result) => {
      assert.ok(note(result) > live.epoch);
      live = result;
    };
    const onError = (error) => error instanceof assert.AssertionError && faults.push(error);
    test.after((await new Client(urls).subscribe(FORMULAS, follow, { onError })).close);
    const readers = [urls, urls.toReversed(), urls, urls.toReversed()].map((order) => {
      const client = new Client(order);
      let newest = 0;
      return meanwhile(async () => {
        const epoch = note(await client.latest(FORMULAS));
        assert.ok(epoch >= newest);
        [newest, requests] = [epoch, requests + 1];
      });
    });
    // These ask one replica each, so that there are epochs to compare whichever one the clients prefer.
    const witnesses = urls.map((url, i) =>
      meanwhile(async () => {
        const answer = await new Client(url, { timeoutMs: 200 }).latest(FORMULAS).catch(() => undefined);
        if (answer) epochsAt[i].add(note(answer));
      }),
    );
    test.after(() => Promise.allSettled([...readers, ...witnesses].map((stop) => stop())));

    for (const server of servers) {
      await batches(40);
      await until('a checkpoint', () => server.output().includes('"event":"checkpoint"'));
      await server.kill();
      await batches(20);
      assert.match((await server.start()).output(), /"from":"checkpoint"/);
    }
    const compared = () => [...epochsAt[0]].filter((epoch) => epochsAt[1].has(epoch)).length;
    const before = compared();
    await until('epochs that both restarted replicas have answered at', () => compared() >= before + 20);
    const expected = await settle();
    await until('the subscription', () => assert.deepEqual(live.rows, expected) ?? true);
    for (const stop of [...readers, ...witnesses]) await stop();
    assert.deepEqual(faults, []);
    test.diagnostic(`${requests} requests, ${answers.size} epochs, ${compared()} of them seen on both replicas`);
  });

  it('hedges around a paused replica', async (test) => {
    const { servers, urls, settle } = await replicasOf(test, await services.broker(), 'paused');
    const measure = async () => {
      const times = [];
      const run = async (client) => {
        while (times.length < 1000) {
          const began = performance.now();
          await client.latest(FORMULAS);
          times.push(performance.now() - began);
        }
      };
      await Promise.all([1, 2, 3, 4].map(() => run(new Client(urls, { hedgeMs: HEDGE_MS }))));
      return times;
    };
    const normal = p99(await measure());
    servers[0].signal('SIGSTOP');
    const paused = await measure();
    servers[0].signal('SIGCONT');
    const [usual, high, worst] = [normal, p99(paused), Math.max(...paused)].map((ms) => ms.toFixed(1));
    test.diagnostic(`p99 ${usual} ms; paused, p99 ${high} ms and at worst ${worst} ms; hedge delay ${HEDGE_MS} ms`);
    assert.ok(p99(paused) <= HEDGE_MS + 2 * normal);
    await settle();
  });

  it('shares functions, with a new replica too, and outlasts the broker', async (test) => {
    const broker = await services.broker();
    const { servers, urls, config, batches, settle } = await replicasOf(test, broker, 'shared');
    const [first, second] = urls.map((url) => new Client(url, { token: TOKEN }));
    const outcomes = await Promise.allSettled(
      [first, second].map((client, i) => client.bindFunction(`F(x) = 0 * x + ${i}`)),
    );
    const winner = outcomes.findIndex(({ status }) => status === 'fulfilled');
    assert.equal(outcomes[1 - winner].reason.code, 'ALREADY_BOUND');
    await assert.rejects(first.upsert('prices', []), { code: 'NOT_WRITABLE' });

    await batches(5);
    await broker.kill();
    await until('the loss to be noticed', async () => (await second.frames())[0].stale);
    assert.equal((await second.latest('Close')).rows.length, 30);
    await broker.start();
    await batches(5);
    servers.push(await (await serverProcess(test, config)).start());
    await settle();
    for (const { url } of servers) assert.equal((await new Client(url).latest('F(Close)')).rows[0].value, winner);
    await until('writes to work again', () => first.bindFunction('F(x) = x', { replace: true }));
    assert.deepEqual(await servers[0].kill('SIGTERM'), [0, null]);
  });
}
