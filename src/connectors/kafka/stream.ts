import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { Message } from '../../store/streams/stream.js';
import { decodeChange } from '../decode-change.js';
import type { ReplicableStream } from '../shared-log.js';
import { followTopic } from './follow.js';
import { kafkaLog } from './log.js';
import type { ClusterOptions } from './options.js';
import type { KafkaRecord } from './records.js';
import { checkRequirements } from './requirements.js';
import { checkNotCompacted } from './retention.js';
import { describeTopic, endOf } from './topic.js';

/** A cluster, and the topic that has one dataset's changes. */
export interface KafkaOptions extends ClusterOptions {
  readonly topic: string;
  /** The id of a deleted topic of this name. Its saved rows are kept, and this one is read from its start. */
  readonly replaces?: string;
}

async function messageOf({ partition, offset, value }: KafkaRecord): Promise<Message> {
  if (value === undefined) return { partition, offset };
  try {
    if (value) return { partition, offset, raw: value, change: await decodeChange(value) };
    throw new QuantframeError('BAD_ROWS', 'The message has no value. To remove rows, send { "delete": […] }.');
  } catch (error) {
    return { partition, offset, raw: value, error };
  }
}

/** The committed messages of a Kafka topic, as the `stream` of a frame. They may be JSON or Arrow IPC. */
export function kafkaStream(options: KafkaOptions): ReplicableStream {
  checkOptions('kafkaStream', options, ['brokers', 'topic', 'tls', 'sasl', 'replaces']);
  const { brokers, topic, replaces } = options;
  if (!Array.isArray(brokers) || brokers.length === 0 || typeof topic !== 'string') {
    throw new QuantframeError('BAD_OPTION', "kafkaStream needs { brokers: ['host:9092'], topic: 'prices' }.");
  }
  checkRequirements();
  return {
    topic,
    async open() {
      const { topicId, start } = await describeTopic(options, topic);
      await checkNotCompacted(options, topic);
      return { topicId, start, replaces };
    },
    end: (_signal, topicId) => endOf(options, topic, topicId),
    async *follow(from, signal, topicId) {
      for await (const records of followTopic(options, topic, { from, topicId, compacted: false, signal })) {
        yield Promise.all(records.map(messageOf));
      }
    },
    sharedLog: (name) => kafkaLog(options, name),
  };
}
