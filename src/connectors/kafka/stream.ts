import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { Message } from '../../store/streams/stream.js';
import { decodeChange } from '../decode-change.js';
import type { ReplicableStream } from '../shared-log.js';
import { kafkaLog } from './log.js';
import type { ClusterOptions } from './options.js';
import type { KafkaRecord } from './records.js';
import { endOf, followTopic } from './topic.js';

/** A cluster, and the topic that has one dataset's changes. */
export interface KafkaOptions extends ClusterOptions {
  readonly topic: string;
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
  checkOptions('kafkaStream', options, ['brokers', 'topic', 'tls', 'sasl']);
  const { brokers, topic } = options;
  if (!Array.isArray(brokers) || brokers.length === 0 || typeof topic !== 'string') {
    throw new QuantframeError('BAD_OPTION', "kafkaStream needs { brokers: ['host:9092'], topic: 'prices' }.");
  }
  return {
    topic,
    end: () => endOf(options, topic),
    async *follow(from, signal) {
      for await (const records of followTopic(options, topic, from, signal)) yield Promise.all(records.map(messageOf));
    },
    sharedLog: (name) => kafkaLog(options, name),
  };
}
