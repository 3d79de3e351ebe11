// Window functions that go by a row's position in its partition. Each fills the rows from `begin` up to `end`.
import { endOfPeers } from './frames.js';

/** The functions of the rank family. */
export type Ranking = 'rank' | 'denseRank' | 'percentRank' | 'cumeDist';

/** Gives each run of peers its rank. */
export function fillRanks(name: Ranking, edges: Uint8Array, out: Float64Array, begin: number, end: number): void {
  for (let at = begin, dense = 1; at < end; dense++) {
    const next = endOfPeers(edges, at);
    let value = name === 'rank' ? at - begin + 1 : dense;
    if (name === 'percentRank') value = (at - begin) / Math.max(end - begin - 1, 1);
    else if (name === 'cumeDist') value = (next - begin) / (end - begin);
    for (; at < next; at++) out[at] = value;
  }
}

/** SQL's ntile: the first buckets take the remainder. With more buckets than rows, this numbers the rows. */
export function fillBuckets(buckets: number, out: Float64Array, begin: number, end: number): void {
  const size = ((end - begin) / buckets) | 0;
  const larger = end - begin - size * buckets;
  for (let at = begin, bucket = 1; at < end; bucket++) {
    for (const edge = at + size + (bucket <= larger ? 1 : 0); at < edge; at++) out[at] = bucket;
  }
}

/** The value `offset` rows later, or `fallback` where the partition has no such row. */
export function fillShifted(
  values: Float64Array,
  offset: number,
  fallback: number,
  out: Float64Array,
  begin: number,
  end: number,
): void {
  for (let at = begin; at < end; at++)
    out[at] = at + offset >= begin && at + offset < end ? values[at + offset] : fallback;
}
