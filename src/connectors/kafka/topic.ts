import { Consumer, FetchIsolationLevels, ListOffsetTimestamps } from '@platformatic/kafka';
import { QuantframeError } from '../../errors/error.js';
import { checkTopicId, type Offsets } from '../../store/streams/stream.js';
import { clientOptions, using } from './cluster.js';
import type { ClusterOptions } from './options.js';

/** A topic as it is now. */
export interface TopicState {
  /** The id that Kafka gave it when it was created, as `kafka-topics --describe` prints it. */
  readonly topicId: string;
  /** The same id as a UUID, which is how the client takes it. */
  readonly uuid: string;
  /** The broker that leads each partition. */
  readonly leaders: readonly number[];
}

/** A consumer of committed records. It never joins the group: each frame reads all partitions from its own offsets. */
export function consumerFor(cluster: ClusterOptions): Consumer {
  const isolationLevel = FetchIsolationLevels.READ_COMMITTED;
  return new Consumer({ ...clientOptions(cluster), groupId: 'quantframe', isolationLevel });
}

/** A topic's id and leaders, which the client caches for a few seconds. It fails if the id is not the one expected. */
export async function stateOf(consumer: Consumer, topic: string, expectedId?: string): Promise<TopicState> {
  const { id: uuid = '', partitions = [] } = (await consumer.metadata({ topics: [topic] })).topics.get(topic) ?? {};
  const topicId = Buffer.from(uuid.replaceAll('-', ''), 'hex').toString('base64url');
  checkTopicId(topic, expectedId, topicId);
  return { topicId, uuid, leaders: partitions.map(({ leader }) => leader) };
}

async function offsetsAt(consumer: Consumer, topic: string, timestamp: bigint): Promise<number[]> {
  return Array.from((await consumer.listOffsets({ topics: [topic], timestamp })).get(topic) ?? [], Number);
}

/** Where each partition that has dropped its first messages now starts. */
export async function startOf(consumer: Consumer, topic: string): Promise<Offsets> {
  const starts = await offsetsAt(consumer, topic, ListOffsetTimestamps.EARLIEST);
  return Object.fromEntries([...starts.entries()].filter(([, start]) => start > 0));
}

/** Where a topic's committed records end. */
export function endOf(cluster: ClusterOptions, topic: string, expectedId?: string): Promise<Offsets> {
  return using(consumerFor(cluster), topic, async (consumer) => {
    await stateOf(consumer, topic, expectedId);
    return { ...(await offsetsAt(consumer, topic, ListOffsetTimestamps.LATEST)) };
  });
}

/** A topic's id and where it starts. */
export function describeTopic(cluster: ClusterOptions, topic: string): Promise<TopicState & { start: Offsets }> {
  return using(consumerFor(cluster), topic, async (consumer) => ({
    ...(await stateOf(consumer, topic)),
    start: await startOf(consumer, topic),
  }));
}

/** Refuses to go on from offsets that a topic does not have. An absent partition is at offset 0. */
export async function checkOffsets(consumer: Consumer, topic: string, from: Offsets): Promise<void> {
  const starts = await startOf(consumer, topic);
  const ends = await offsetsAt(consumer, topic, ListOffsetTimestamps.LATEST);
  for (const partition of Object.keys({ ...starts, ...from }).map(Number)) {
    const [start, end, next] = [starts, ends, from].map((offsets) => offsets[partition] ?? 0);
    if (next >= start && next <= end) continue;
    const problem = `Partition ${partition} of ${topic} goes from offset ${start} to ${end}, and ${next} is next.`;
    const cause = next < start ? 'Messages expired unread.' : 'The topic was truncated, or deleted and created again.';
    throw new QuantframeError('OFFSET_GONE', `${problem} ${cause}`);
  }
}
