import assert from 'node:assert/strict';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { restoreGeneration, saveGeneration } from 'quantframe/io';
import { kafkaStream } from 'quantframe/kafka';
import { until } from './processes.mjs';
import { bars, boundTo, readAll, signal, topicOf } from './topics.mjs';

const COMPACT_AT_ONCE = { 'cleanup.policy': 'compact', 'segment.ms': 1, 'min.cleanable.dirty.ratio': 0 };

/** Sends a batch for each list of keys. A pause gives each its own segment, so all but the last are compacted. */
async function sendSegments(broker, topic, batches) {
  for (const keys of batches) {
    await broker.send(
      topic,
      keys.map((key) => [0, { id: key }, key]),
    );
    await sleep(5);
  }
}

/** Saves a frame, and gives a function that restores a copy of it, with some changes to the header. */
function saved(frame) {
  const { header, buffers } = saveGeneration(frame.generation);
  const copies = () => buffers.map((buffer) => buffer.slice());
  return (changes) => restoreGeneration(JSON.parse(JSON.stringify({ ...header, ...changes })), copies());
}

export default function topics(services) {
  it('never takes a topic that was created again for the old one, while running or after a restore', async (test) => {
    const [broker, stream] = await topicOf(services, 'remade');
    await broker.send('remade', bars([1, 2]));
    const { frame, days } = await boundTo(test, stream);
    const restore = saved(frame);
    const { topicId } = await stream.open(signal);

    await broker.deleteTopic('remade');
    await broker.createTopic('remade', 1);
    const refusal = { code: 'OFFSET_GONE', message: new RegExp(`created again.*"replaces": "${topicId}"`) };
    // The new topic is first shorter than the old one, then as long, and then longer.
    for (const day of [3, 4, 5]) {
      await broker.send('remade', bars([day]));
      await assert.rejects(boundTo(test, stream, restore()), refusal);
    }
    await assert.rejects(stream.follow({ 0: 2 }, signal, topicId).next(), refusal);
    await until('the frame to say why it is stale', () => refusal.message.test(frame.describe().stale));
    assert.deepEqual(await days(), [0, 1, 2]);

    const successor = kafkaStream({ brokers: broker.brokers, topic: 'remade', replaces: topicId });
    const resumed = await boundTo(test, successor, restore());
    assert.deepEqual(await resumed.days(), [0, 1, 2, 3, 4, 5]);
    assert.deepEqual(await (await boundTo(test, stream, saved(resumed.frame)())).days(), [0, 1, 2, 3, 4, 5]);
  });

  it("resumes a generation that was saved without the topic's id, and saves it with one", async (test) => {
    const [broker, stream] = await topicOf(services, 'unnamed');
    await broker.send('unnamed', bars([1, 2]));
    const restore = saved((await boundTo(test, stream)).frame);
    await broker.expire('unnamed', 0, 2);
    await broker.send('unnamed', bars([3]));
    const { frame, days } = await boundTo(test, stream, restore({ topicId: undefined }));
    assert.deepEqual(await days(), [0, 1, 2, 3]);
    assert.match(saveGeneration(frame.generation).header.topicId, /^[\w-]{22}$/);
  });

  it('fails rather than skips when a partition that it has read nothing of has expired', async (test) => {
    const [broker, stream] = await topicOf(services, 'quiet', 2);
    await broker.send('quiet', bars([1]));
    const restore = saved((await boundTo(test, stream)).frame);
    await broker.send('quiet', bars([2, 3], 1));
    await broker.expire('quiet', 1, 1);
    const message = /Partition 1 of quiet goes from offset 1 to 2, and 0 is next/;
    await assert.rejects(boundTo(test, stream, restore()), { code: 'OFFSET_GONE', message });
    // A new frame starts where the topic does.
    assert.deepEqual(await (await boundTo(test, stream)).days(), [0, 1, 3]);
  });

  it('refuses a compacted topic, and stops where compaction has been', async (test) => {
    const [broker, stream] = await topicOf(services, 'compacted', 1, COMPACT_AT_ONCE);
    await assert.rejects(boundTo(test, stream), { code: 'UNSAFE_TOPIC', message: /Set cleanup.policy=delete/ });

    // The first batch keeps its first and last messages, and the second goes whole.
    await sendSegments(broker, 'compacted', [['B', 'A', 'C'], ['A'], ['A'], ['D']]);
    const stopsAt = (from, offset) =>
      assert.rejects(readAll(stream, { 0: from }), {
        code: 'OFFSET_GONE',
        message: new RegExp(`Offset ${offset} of compacted, partition 0, was removed by compaction`),
      });
    await until('compaction', () => stopsAt(2, 3).then(() => true), 30);
    await stopsAt(0, 1);
    assert.equal((await readAll(stream, { 0: 4 })).length, 2);

    await broker.configure('compacted', 'cleanup.policy', 'compact,delete');
    await assert.rejects(boundTo(test, stream), { code: 'UNSAFE_TOPIC' });
    await broker.configure('compacted', 'cleanup.policy', 'delete');
    await assert.rejects(boundTo(test, stream), { code: 'OFFSET_GONE' });
  });

  it('creates one shared log for replicas that start at the same moment', async () => {
    const [, stream] = await topicOf(services, 'raced');
    const ids = await Promise.all([1, 2, 3].map(() => stream.sharedLog('raced.quantframe').open()));
    assert.equal(new Set(ids).size, 1);
  });

  it('refuses a shared log that would expire writes', async () => {
    const [broker, stream] = await topicOf(services, 'log');
    const open = () => stream.sharedLog('log').open();
    const refuses = (message) => assert.rejects(open(), { code: 'UNSAFE_TOPIC', message });
    await refuses(/cleanup.policy=delete and retention.ms=604800000.*Set cleanup.policy=compact/);
    await broker.configure('log', 'cleanup.policy', 'compact,delete');
    await refuses(/retention.ms=604800000/);
    await broker.configure('log', 'retention.ms', '-1');
    const id = await open();
    assert.match(id, /^[0-9a-f-]{36}$/);
    await broker.configure('log', 'retention.bytes', '1000000');
    await refuses(/retention.bytes=1000000/);
    await broker.configure('log', 'cleanup.policy', 'compact');
    assert.equal(await open(), id);
  });

  it('reads a shared log after compaction, and not a later log of its name', async (test) => {
    const [broker, stream] = await topicOf(services, 'cleaned', 1, COMPACT_AT_ONCE);
    const log = stream.sharedLog('cleaned');
    test.after(() => log.close());
    await log.open();
    const keys = [['mark'], ['write'], ['mark'], ['mark'], ['last']];
    await sendSegments(broker, 'cleaned', keys);
    const positions = async () => {
      const read = [];
      for await (const entries of log.follow(0, signal)) {
        read.push(...entries.map(({ position }) => position));
        if (read.at(-1) === keys.length - 1) return read.join();
      }
    };
    await until('compaction', async () => (await positions()) === '1,3,4', 30);
    await broker.deleteTopic('cleaned');
    await broker.createTopic('cleaned', 1);
    await assert.rejects(positions(), { code: 'OFFSET_GONE', message: /created again/ });
  });
}
