import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Client } from 'quantframe/client';
import { until } from './processes.mjs';
import { PRICES, serverProcess, TOKEN } from './server-process.mjs';
import { bars, signal, topicOf } from './topics.mjs';

const configOf = ({ brokers }, stream) => ({
  connectors: { bus: { type: 'kafka', brokers } },
  datasets: { prices: { ...PRICES, stream: { connector: 'bus', ...stream } } },
});

async function answerOf({ url }) {
  const { epoch, rows } = await new Client(url).history('SAME(Close)');
  return { epoch, days: rows.map(({ value }) => value) };
}

export default function replicaTopics(services) {
  it('keeps replicas of a deleted topic apart from those of the new one, and loses no row', async (test) => {
    const topic = 'reborn';
    const [broker, stream] = await topicOf(services, topic);
    const { topicId } = await stream.open(signal);
    await broker.send(topic, bars([1, 2, 3]));
    const old = await (await serverProcess(test, configOf(broker, { topic }))).start();
    await new Client(old.url, { token: TOKEN }).bindFunction('SAME(x) = x');

    await broker.deleteTopic(topic);
    await broker.createTopic(topic, 1);
    await broker.send(topic, bars([4]));
    // The shared log's watermarks for the old topic are beyond the end of the new one.
    const fresh = await (await serverProcess(test, configOf(broker, { topic }))).start();
    const first = await answerOf(fresh);
    assert.deepEqual(first.days, [4]);
    await until('the old replica to stop', () => /"event":"shared-log".*created again/.test(old.output()));
    const last = await answerOf(old);
    assert.deepEqual(last.days, [1, 2, 3]);
    assert.ok(last.epoch < first.epoch);

    await broker.send(topic, bars([5, 6, 7]));
    assert.deepEqual(await old.kill('SIGTERM'), [0, null]);
    await assert.rejects(old.start(), /created again/);
    old.configure(configOf(broker, { topic, replaces: topicId }));
    assert.deepEqual((await answerOf(await old.start())).days, [1, 2, 3, 4, 5, 6, 7]);
  });
}
