import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Table } from 'quantframe';
import { toArrowIpc } from 'quantframe/io';
import { kafkaStream } from 'quantframe/kafka';
import { readAll, signal, topicOf } from './topics.mjs';

export default function kafka(services) {
  it('reads JSON and Arrow from several partitions, and resumes within a batch', async () => {
    const [broker, stream] = await topicOf(services, 'forms', 3);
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
    const [broker, stream] = await topicOf(services, 'java', 1);
    await broker.runJava('Produce.java', 'java');
    const idsFrom = async (from) => (await readAll(stream, from)).flatMap(({ change }) => change?.upsert[0].id ?? []);
    assert.deepEqual(await idsFrom({}), ['gzip', 'snappy', 'lz4', 'zstd', 'committed']);
    assert.deepEqual(await idsFrom({ 0: 5 }), ['committed']);
  });

  it("reads what Kafka's own consumer does, from any offset, where aborted transactions wrote nothing", async () => {
    const settings = { 'max.message.bytes': 5000 };
    const [broker, alone] = await topicOf(services, 'alone', 1, settings);
    const [, interleaved] = await topicOf(services, 'interleaved', 1, settings);
    const output = await broker.runJava('Transactions.java', 'alone', 'interleaved');
    const byJava = ({ topic }) => JSON.parse(output.match(new RegExp(`^${topic} (.*)`, 'm'))[1]);
    assert.equal(
      byJava(alone)
        .map(([, { id }]) => id)
        .join(),
      'A,B,C,D',
    );
    assert.ok(byJava(interleaved).length > 10);
    for (const stream of [alone, interleaved]) {
      const { 0: end } = await stream.end(signal);
      for (let from = 0; from < end; from++) {
        const messages = (await readAll(stream, { 0: from })).filter(({ change, error }) => change ?? error);
        assert.deepEqual(
          messages.map(({ offset, change }) => [offset, change?.upsert[0]]),
          byJava(stream).filter(([offset]) => offset >= from),
        );
      }
    }
  });

  it('fails rather than skips when its next message has expired', async () => {
    const [broker, stream] = await topicOf(services, 'expired', 1);
    await broker.send(
      'expired',
      [1, 2, 3].map((x) => [0, { x }]),
    );
    await broker.expire('expired', 0, 2);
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
