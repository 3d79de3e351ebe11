import { QuantframeError } from '../../errors/error.js';
import type { Offsets } from '../../store/streams/stream.js';
import { kafkaFailure } from './cluster.js';
import type { ClusterOptions } from './options.js';
import { type KafkaRecord, recordsOf } from './records.js';
import { checkOffsets, consumerFor, startOf, stateOf } from './topic.js';

/** How long a broker may hold a fetch that has nothing to return. */
const WAIT_MS = 500;
const PARTITION_BYTES = 1 << 20;

/** What to read, and until when. */
export interface FollowOptions {
  readonly from: Offsets;
  /** The topic that `from` belongs to. Without it any will do, and absent partitions skip to their start. */
  readonly topicId: string | undefined;
  /** Whether it is harmless that compaction has removed some records. */
  readonly compacted: boolean;
  readonly signal: AbortSignal;
}

function compactedAway(topic: string, partition: number, offset: number): QuantframeError {
  const problem = `Offset ${offset} of ${topic}, partition ${partition}, was removed by compaction before it was read.`;
  const remedy = 'Load the history from a file or a store, and follow a topic that was never compacted.';
  return new QuantframeError('OFFSET_GONE', `${problem} ${remedy}`);
}

/**
 * A topic's committed records, in order within each partition, until the signal aborts. Each broker has one fetch in
 * flight, so a quiet one does not hold up the others.
 */
export async function* followTopic(
  cluster: ClusterOptions,
  topic: string,
  { from, topicId: expectedId, compacted, signal }: FollowOptions,
): AsyncGenerator<KafkaRecord[]> {
  const consumer = consumerFor(cluster);
  const next: Record<number, number> = { ...from };
  /** The partitions that have a fetch in flight. Their leader may change meanwhile, and they must not get a second. */
  const fetching = new Set<number>();
  let arrived: KafkaRecord[] = [];
  let failure: unknown;
  let wake = (): void => {};
  const onAbort = (): void => wake();

  const fetchFrom = async (node: number, uuid: string, wanted: number[]): Promise<void> => {
    const partitions = wanted.map((partition) => ({
      partition,
      fetchOffset: BigInt(next[partition] ?? 0),
      partitionMaxBytes: PARTITION_BYTES,
      currentLeaderEpoch: -1,
      lastFetchedEpoch: -1,
    }));
    const { responses } = await consumer.fetch({ node, maxWaitTime: WAIT_MS, topics: [{ topicId: uuid, partitions }] });
    for (const answer of responses.flatMap((response) => response.partitions)) {
      const { records, missing } = recordsOf(answer, next[answer.partitionIndex] ?? 0);
      if (missing !== undefined && !compacted) throw compactedAway(topic, answer.partitionIndex, missing);
      arrived = arrived.concat(records);
      for (const { partition, offset } of records) next[partition] = offset + 1;
    }
  };

  signal.addEventListener('abort', onAbort);
  try {
    const { topicId } = await stateOf(consumer, topic, expectedId);
    for (const [key, start] of Object.entries(expectedId === undefined ? await startOf(consumer, topic) : {})) {
      const partition = Number(key);
      if (partition in from) continue;
      next[partition] = start;
      arrived.push({ partition, offset: start - 1, value: undefined });
    }
    await checkOffsets(consumer, topic, next);
    while (!signal.aborted) {
      const { uuid, leaders } = await stateOf(consumer, topic, topicId);
      if (arrived.length > 0) yield arrived.splice(0);
      if (failure) throw failure;
      for (const node of new Set(leaders)) {
        const led = leaders.flatMap((leader, partition) => (leader === node ? partition : []));
        if (led.some((partition) => fetching.has(partition))) continue;
        for (const partition of led) fetching.add(partition);
        fetchFrom(node, uuid, led)
          .catch((error) => (failure ??= error))
          .finally(() => {
            for (const partition of led) fetching.delete(partition);
            wake();
          });
      }
      if (!signal.aborted && arrived.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    }
  } catch (error) {
    if (!signal.aborted) throw kafkaFailure(topic, error);
  } finally {
    signal.removeEventListener('abort', onAbort);
    await consumer.close().catch(() => {});
  }
}
