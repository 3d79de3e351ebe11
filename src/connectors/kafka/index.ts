export type { ReplicableStream, SharedLog } from '../shared-log.js';
export { type KafkaOptions, kafkaStream } from './stream.js';
