import { type fetchV17, IS_CONTROL, type RecordsBatch } from '@platformatic/kafka';

/** The `length` of a batch that has no records, from the "Message Format" section of Kafka's documentation. */
const EMPTY_BATCH_LENGTH = 49;

/** A record of a topic. Its value is null for a tombstone, and undefined if it only advances the offset. */
export interface KafkaRecord {
  readonly partition: number;
  readonly offset: number;
  readonly value: Uint8Array | null | undefined;
}

/** The client empties the batches of aborted transactions. One that compaction emptied has no bytes left either. */
const isAborted = (batch: RecordsBatch): boolean => batch.records.length === 0 && batch.length > EMPTY_BATCH_LENGTH;

/**
 * The committed records in one partition's part of a fetch, from an offset on. Transaction markers and aborted
 * records only advance the offset. `missing` is the first offset that compaction has removed, if there is one.
 */
export function recordsOf(
  { partitionIndex: partition, records: batches }: fetchV17.FetchResponsePartition,
  from: number,
): { records: KafkaRecord[]; missing: number | undefined } {
  const records: KafkaRecord[] = [];
  let missing: number | undefined;
  let next = from;
  const add = (offset: number, value: KafkaRecord['value']): void => {
    if (offset < next) return;
    records.push({ partition, offset, value });
    next = offset + 1;
  };
  for (const batch of batches ?? []) {
    const first = Number(batch.firstOffset);
    const last = first + batch.lastOffsetDelta;
    if (first > next) missing ??= next;
    if (!(batch.attributes & IS_CONTROL) && !isAborted(batch)) {
      for (const { offsetDelta, value } of batch.records) {
        if (first + offsetDelta > next) missing ??= next;
        add(first + offsetDelta, value);
      }
      if (last >= next) missing ??= next;
    }
    add(last, undefined);
  }
  return { records, missing };
}
