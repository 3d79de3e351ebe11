import { setTimeout as sleep } from 'node:timers/promises';
import { Admin, Producer } from '@platformatic/kafka';
import type { SharedLog } from '../shared-log.js';
import { clientOptions, kafkaFailure, using } from './cluster.js';
import type { ClusterOptions } from './options.js';
import { endOf, followTopic } from './topic.js';

const DAY_MS = String(86_400_000);
const ALL_REPLICAS = -1;
const CLUSTER_DEFAULT = -1;
const MOST_TRIES = 100;

/** Compaction drops old marks, which share a key, and keeps every write for ever. */
const SETTINGS = {
  'cleanup.policy': 'compact',
  'min.compaction.lag.ms': DAY_MS,
  'segment.ms': DAY_MS,
  'max.message.bytes': String(64 * 2 ** 20),
};

async function create(admin: Admin, topic: string): Promise<void> {
  if ((await admin.listTopics()).includes(topic)) return;
  const configs = Object.entries(SETTINGS).map(([name, value]) => ({ name, value }));
  await admin.createTopics({ topics: [topic], partitions: 1, replicas: CLUSTER_DEFAULT, configs }).catch((error) => {
    // Another replica may be starting at the same moment.
    if (!error.findBy?.('apiId', 'TOPIC_ALREADY_EXISTS')) throw error;
  });
}

/** A new topic takes a moment to get its leader, and until then it can be neither read nor written. */
async function open(cluster: ClusterOptions, topic: string): Promise<string> {
  const withAdmin = <T>(work: (admin: Admin) => Promise<T>) => using(new Admin(clientOptions(cluster)), topic, work);
  await withAdmin((admin) => create(admin, topic));
  for (let tries = 1; ; tries++) {
    try {
      await endOf(cluster, topic);
      return (await withAdmin((admin) => admin.metadata({ topics: [topic] }))).topics.get(topic)?.id as string;
    } catch (error) {
      if (tries === MOST_TRIES) throw error;
      await sleep(100);
    }
  }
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
    open: () => open(cluster, topic),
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
