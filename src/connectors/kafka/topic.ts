import { Consumer } from '@platformatic/kafka';
import { QuantframeError } from '../../errors/error.js';
import type { Offsets } from '../../store/streams/stream.js';
import { clientOptions, kafkaFailure, using } from './cluster.js';
import { completeCodecs } from './codecs.js';
import type { ClusterOptions } from './options.js';
import { type KafkaRecord, recordsOf } from './records.js';

const READ_COMMITTED = 1;
const [EARLIEST, LATEST] = [-2n, -1n];
/** How long a broker may hold a fetch that has nothing to return. */
const WAIT_MS = 500;
const PARTITION_BYTES = 1 << 20;

/** It never joins the group, since every replica reads every partition and keeps its own offsets. */
const consumerFor = (cluster: ClusterOptions): Consumer =>
  new Consumer({ ...clientOptions(cluster), groupId: 'quantframe', isolationLevel: READ_COMMITTED });

async function offsetsAt(consumer: Consumer, topic: string, timestamp: bigint): Promise<number[]> {
  return Array.from((await consumer.listOffsets({ topics: [topic], timestamp })).get(topic) ?? [], Number);
}

/** Where a topic's committed records end. */
export function endOf(cluster: ClusterOptions, topic: string): Promise<Offsets> {
  return using(consumerFor(cluster), topic, async (consumer) => ({ ...(await offsetsAt(consumer, topic, LATEST)) }));
}

/** Refuses offsets that the topic does not have. Gives a marker for each partition that starts afresh after 0. */
async function startsOf(consumer: Consumer, topic: string, from: Offsets): Promise<KafkaRecord[]> {
  const [starts, ends] = [await offsetsAt(consumer, topic, EARLIEST), await offsetsAt(consumer, topic, LATEST)];
  for (const [partition, offset] of Object.entries(from)) {
    const [start = 0, end = 0] = [starts[Number(partition)], ends[Number(partition)]];
    if (offset >= start && offset <= end) continue;
    const problem = `Partition ${partition} of ${topic} goes from offset ${start} to ${end}, and ${offset} is next.`;
    throw new QuantframeError('OFFSET_GONE', `${problem} Messages expired unread, or the topic was made anew.`);
  }
  return starts.flatMap((start, partition) =>
    start > 0 && !(partition in from) ? { partition, offset: start - 1, value: undefined } : [],
  );
}

/** A topic's committed records, in order within each partition. It ends when the signal aborts. */
export async function* followTopic(
  cluster: ClusterOptions,
  topic: string,
  from: Offsets,
  signal: AbortSignal,
): AsyncGenerator<KafkaRecord[]> {
  const consumer = consumerFor(cluster);
  const next: Record<number, number> = { ...from };
  const fetches = new Map<number, Promise<unknown>>();
  let arrived: KafkaRecord[] = [];
  let [failure, wake]: [unknown, (value?: unknown) => void] = [undefined, () => {}];
  const abort = (): void => wake();
  const take = (records: KafkaRecord[]): void => {
    arrived = arrived.concat(records);
    for (const { partition, offset } of records) next[partition] = offset + 1;
  };

  const fetchFrom = async (node: number, topicId: string, led: number[]): Promise<void> => {
    const partitions = led.map((partition) => ({
      partition,
      fetchOffset: BigInt(next[partition] ?? 0),
      partitionMaxBytes: PARTITION_BYTES,
      currentLeaderEpoch: -1,
      lastFetchedEpoch: -1,
    }));
    const { responses } = await consumer.fetch({ node, maxWaitTime: WAIT_MS, topics: [{ topicId, partitions }] });
    for (const answer of responses[0]?.partitions ?? []) take(recordsOf(answer, next[answer.partitionIndex] ?? 0));
  };

  signal.addEventListener('abort', abort);
  try {
    await completeCodecs();
    take(await startsOf(consumer, topic, from));
    while (!signal.aborted) {
      // The client keeps metadata for a few seconds, after which a new partition or leader shows here.
      const { id = '', partitions = [] } = (await consumer.metadata({ topics: [topic] })).topics.get(topic) ?? {};
      if (arrived.length > 0) yield arrived.splice(0);
      if (failure) throw failure;
      for (const node of new Set(partitions.map(({ leader }) => leader))) {
        if (fetches.has(node)) continue;
        const led = partitions.flatMap(({ leader }, partition) => (leader === node ? partition : []));
        const done = fetchFrom(node, id, led).catch((error) => (failure = error));
        fetches.set(
          node,
          done.finally(() => fetches.delete(node) && wake()),
        );
      }
      if (!signal.aborted && arrived.length === 0) await new Promise((resolve) => (wake = resolve));
    }
  } catch (error) {
    if (!signal.aborted) throw kafkaFailure(topic, error);
  } finally {
    signal.removeEventListener('abort', abort);
    await consumer.close().catch(() => {});
  }
}
