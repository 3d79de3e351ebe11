import { Engine, Table } from 'quantframe';
import { kafkaStream } from 'quantframe/kafka';
import { dateOf } from './server-process.mjs';

/** A signal that never aborts. */
export const { signal } = new AbortController();

/** Creates a topic, and gives the broker and a stream of the topic. */
export async function topicOf(services, topic, partitions = 1, settings = {}) {
  const broker = await services.broker();
  await broker.createTopic(topic, partitions, settings);
  return [broker, kafkaStream({ brokers: broker.brokers, topic })];
}

/** The messages from some offsets to the present end. */
export async function readAll(stream, from = {}) {
  const [end, reached, messages] = [await stream.end(signal), { ...from }, []];
  for await (const batch of stream.follow(from, signal)) {
    messages.push(...batch);
    for (const { partition, offset } of batch) reached[partition] = offset + 1;
    if (Object.entries(end).every(([partition, offset]) => (reached[partition] ?? 0) >= offset)) break;
  }
  return messages.sort((a, b) => a.partition - b.partition || a.offset - b.offset);
}

/** A message for each of some days, keyed by its id, A. Its `Close` is the number of the day. */
export const bars = (days, partition = 0) =>
  days.map((day) => [partition, { id: 'A', date: dateOf(day), Close: day }, 'A']);

/** Binds a frame of such bars to a stream, from saved rows or else from the bar of day 0. */
export async function boundTo(test, stream, source = Table.from({ id: ['A'], date: [dateOf(0)], Close: [0] })) {
  const engine = new Engine({ threads: 1 });
  test.after(() => engine.close());
  const frame = await engine.frames.bind('p', source, { id: 'id', time: 'date', stream, onError() {} });
  return { engine, frame, days: async () => (await engine.history('Close')).column('value').toValues() };
}
