import type { fetchV17 } from '@platformatic/kafka';

/** Bits of a record batch's attributes, from the "Message Format" section of Kafka's documentation. */
const TRANSACTIONAL = 1 << 4;
const CONTROL = 1 << 5;

/** A record of a topic. Its value is null for a tombstone, and undefined if it only moves the offset on. */
export interface KafkaRecord {
  readonly partition: number;
  readonly offset: number;
  readonly value: Uint8Array | null | undefined;
}

/** The committed records of one partition's answer, from an offset on. The last one ends where the answer does. */
export function recordsOf(answer: fetchV17.FetchResponsePartition, from: number): KafkaRecord[] {
  const { partitionIndex: partition } = answer;
  const records: KafkaRecord[] = [];
  const aborted = new Set(answer.abortedTransactions);
  for (const batch of answer.records ?? []) {
    const { attributes, firstOffset, producerId } = batch;
    const undone = [...aborted].find((one) => one.producerId === producerId && one.firstOffset <= firstOffset);
    if (undone && attributes & CONTROL) aborted.delete(undone);
    const skipped = attributes & CONTROL || (undone && attributes & TRANSACTIONAL);
    for (const { offsetDelta, value } of skipped ? [] : batch.records) {
      const offset = Number(firstOffset) + offsetDelta;
      if (offset >= from) records.push({ partition, offset, value });
    }
    const last = Number(firstOffset) + batch.lastOffsetDelta;
    if (last >= from && records.at(-1)?.offset !== last) records.push({ partition, offset: last, value: undefined });
  }
  return records;
}
