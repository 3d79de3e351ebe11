import { setTimeout as sleep } from 'node:timers/promises';
import { type Admin, ProduceAcks, Producer } from '@platformatic/kafka';
import type { QuantframeError } from '../../errors/error.js';
import type { SharedLog } from '../shared-log.js';
import { clientOptions, isProtocolError, kafkaFailure, withAdmin } from './cluster.js';
import { followTopic } from './follow.js';
import type { ClusterOptions } from './options.js';
import { checkNeverExpires } from './retention.js';
import { describeTopic, type TopicState } from './topic.js';

const DAY_MS = String(86_400_000);
const CLUSTER_DEFAULT = -1;
const READY_TRIES = 100;
const READY_PAUSE_MS = 100;

/** Compaction drops old watermarks, which share a key, and keeps every write for ever. */
const SETTINGS = {
  'cleanup.policy': 'compact',
  'min.compaction.lag.ms': DAY_MS,
  'segment.ms': DAY_MS,
  'max.message.bytes': String(64 * 2 ** 20),
};

async function createIfAbsent(admin: Admin, topic: string): Promise<void> {
  if ((await admin.listTopics()).includes(topic)) return;
  const configs = Object.entries(SETTINGS).map(([name, value]) => ({ name, value }));
  await admin.createTopics({ topics: [topic], partitions: 1, replicas: CLUSTER_DEFAULT, configs }).catch((error) => {
    // Another replica may be starting at the same moment.
    if (!isProtocolError(error, 'TOPIC_ALREADY_EXISTS')) throw error;
  });
}

/** Checks a topic once it is usable. A new one takes a moment to get its leader, and to be known to every broker. */
async function checkWhenReady(cluster: ClusterOptions, topic: string): Promise<TopicState> {
  for (let tries = 1; ; tries++) {
    try {
      const state = await describeTopic(cluster, topic);
      await checkNeverExpires(cluster, topic);
      return state;
    } catch (error) {
      if (tries === READY_TRIES || (error as QuantframeError).code !== 'KAFKA_FAILED') throw error;
      await sleep(READY_PAUSE_MS);
    }
  }
}

/** A shared log in the first partition of a topic. */
export function kafkaLog(cluster: ClusterOptions, topic: string): SharedLog {
  let opened: TopicState | undefined;
  let producer: Producer | undefined;
  const close = async (): Promise<void> => {
    const closing = producer?.close();
    producer = undefined;
    await closing?.catch(() => {});
  };
  return {
    async open() {
      await withAdmin(cluster, topic, (admin) => createIfAbsent(admin, topic));
      opened = await checkWhenReady(cluster, topic);
      // Checkpoints store this text, so its form must not change.
      return opened.uuid;
    },
    async append(key, content) {
      producer ??= new Producer({ ...clientOptions(cluster), acks: ProduceAcks.ALL, repeatOnStaleMetadata: false });
      try {
        await producer.send({
          messages: [{ topic, partition: 0, key: Buffer.from(key), value: Buffer.from(content) }],
        });
      } catch (error) {
        await close();
        throw kafkaFailure(topic, error);
      }
    },
    async *follow(position, signal) {
      const options = { from: { 0: position }, topicId: opened?.topicId, compacted: true, signal };
      for await (const records of followTopic(cluster, topic, options)) {
        yield records.map(({ offset, value }) => ({ position: offset, content: value ?? undefined }));
      }
    },
    close,
  };
}
