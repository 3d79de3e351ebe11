import { Admin, Producer } from '@platformatic/kafka';
import type { SharedLog } from '../shared-log.js';
import { type ClusterOptions, clientOptions, kafkaFailure, using } from './cluster.js';
import { followTopic } from './topic.js';

const DAY_MS = String(86_400_000);
const ALL_REPLICAS = -1;
const CLUSTER_DEFAULT = -1;

/** Compaction drops old marks, which share a key, and keeps every write for ever. */
const SETTINGS = {
  'cleanup.policy': 'compact',
  'min.compaction.lag.ms': DAY_MS,
  'segment.ms': DAY_MS,
  'max.message.bytes': String(64 * 2 ** 20),
};

async function identify(admin: Admin, topic: string): Promise<string> {
  if (!(await admin.listTopics()).includes(topic)) {
    const configs = Object.entries(SETTINGS).map(([name, value]) => ({ name, value }));
    try {
      return (await admin.createTopics({ topics: [topic], partitions: 1, replicas: CLUSTER_DEFAULT, configs }))[0].id;
    } catch (error) {
      // Another replica may be starting at the same moment.
      if (!(error as { findBy?(key: string, value: string): unknown }).findBy?.('apiId', 'TOPIC_ALREADY_EXISTS'))
        throw error;
    }
  }
  return (await admin.metadata({ topics: [topic] })).topics.get(topic)?.id as string;
}

/** A shared log in the first partition of a topic. */
export function kafkaLog(cluster: ClusterOptions, topic: string): SharedLog {
  let producer: Producer | undefined;
  const close = async (): Promise<void> => {
    const closing = producer?.close();
    producer = undefined;
    await closing?.catch(() => {});
  };
  return {
    open: () =>
      using(new Admin({ ...clientOptions(cluster), retries: 3, retryDelay: 300 }), topic, (admin) =>
        identify(admin, topic),
      ),
    async append(key, content) {
      producer ??= new Producer({ ...clientOptions(cluster), acks: ALL_REPLICAS, repeatOnStaleMetadata: false });
      try {
        await producer.send({
          messages: [{ topic, partition: 0, key: Buffer.from(key), value: Buffer.from(content) }],
        });
      } catch (error) {
        await close();
        throw kafkaFailure(topic, error);
      }
    },
    async *follow(from, signal) {
      for await (const records of followTopic(cluster, topic, { 0: from }, signal)) {
        yield records.map(({ offset, value }) => ({ position: offset, content: value ?? undefined }));
      }
    },
    close,
  };
}
