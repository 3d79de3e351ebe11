import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Table } from 'quantframe';
import { toArrowIpc } from 'quantframe/io';
import { kafkaStream } from 'quantframe/kafka';

const { signal } = new AbortController();

/** The messages from some offsets to the present end. */
async function readAll(stream, from = {}) {
  const [end, reached, messages] = [await stream.end(signal), { ...from }, []];
  for await (const batch of stream.follow(from, signal)) {
    messages.push(...batch);
    for (const { partition, offset } of batch) reached[partition] = offset + 1;
    if (Object.entries(end).every(([partition, offset]) => (reached[partition] ?? 0) >= offset)) break;
  }
  return messages.sort((a, b) => a.partition - b.partition || a.offset - b.offset);
}

export default function kafka(services) {
  async function topicOf(topic, partitions) {
    const broker = await services.broker();
    await broker.createTopic(topic, partitions);
    return [broker, kafkaStream({ brokers: broker.brokers, topic })];
  }

  it('reads JSON and Arrow from several partitions, and resumes within a batch', async () => {
    const [broker, stream] = await topicOf('forms', 3);
    const row = { id: 'A', x: 1 };
    await broker.send('forms', [
      [0, row],
      [0, [row, row]],
      [0, { delete: [row] }],
      [0, Buffer.from('{"id":')],
      [0, { upserts: [row] }],
      [2, toArrowIpc(Table.from({ id: ['B'], x: [2] }), { format: 'stream' })],
      [2, toArrowIpc(Table.from({ id: ['C'], x: [3] }))],
    ]);
    assert.deepEqual(await stream.end(signal), { 0: 5, 1: 0, 2: 2 });
    const seen = (await readAll(stream)).map(({ change, error }) => error?.code ?? JSON.parse(JSON.stringify(change)));
    assert.deepEqual(seen, [
      { upsert: [row] },
      { upsert: [row, row] },
      { delete: [row] },
      'BAD_JSON',
      'BAD_OPTION',
      { upsert: [{ id: 'B', x: 2 }] },
      { upsert: [{ id: 'C', x: 3 }] },
    ]);
    const rest = await readAll(stream, { 0: 3, 2: 1 });
    assert.equal(rest.map(({ partition, offset }) => `${partition}:${offset}`).join(), '0:3,0:4,2:1');
  });

  it("reads every codec of Kafka's own producer, and no aborted transaction", async () => {
    const [broker, stream] = await topicOf('java', 1);
    await broker.runJava('Produce.java', 'java');
    const idsFrom = async (from) => (await readAll(stream, from)).flatMap(({ change }) => change?.upsert[0].id ?? []);
    assert.deepEqual(await idsFrom({}), ['gzip', 'snappy', 'lz4', 'zstd', 'committed']);
    assert.deepEqual(await idsFrom({ 0: 5 }), ['committed']);
  });

  it('fails rather than skips when its next message has expired', async () => {
    const [broker, stream] = await topicOf('expired', 1);
    await broker.send(
      'expired',
      [1, 2, 3].map((x) => [0, { x }]),
    );
    await broker.admin((admin) =>
      admin.deleteRecords({ topics: [{ name: 'expired', partitions: [{ partition: 0, offset: 2n }] }] }),
    );
    await assert.rejects(readAll(stream, { 0: 1 }), {
      code: 'OFFSET_GONE',
      message: /from offset 2 to 3, and 1 is next/,
    });
    await assert.rejects(readAll(stream, { 0: 9 }), { code: 'OFFSET_GONE' });
    assert.deepEqual(
      (await readAll(stream)).flatMap(({ change }) => change?.upsert ?? []),
      [{ x: 3 }],
    );
  });

  it('names a topic that does not exist', async () => {
    const stream = kafkaStream({ brokers: (await services.broker()).brokers, topic: 'nowhere' });
    await assert.rejects(stream.end(signal), { code: 'KAFKA_FAILED', message: /Unknown topic nowhere/ });
  });
}
