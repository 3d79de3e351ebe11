// Window functions that go by a row's position. Rows are sorted, `starts` has where each partition begins and then
// the end, and `edges` is as `sortRuns` leaves it.
import { endOfPeers, integer, setFloat } from '../drivers/cells';
import { shiftRows } from '../kernels/shift';

/** SQL's rank family. @host */
enum Ranking {
  Rank,
  DenseRank,
  PercentRank,
  CumeDist,
}

/** Gives each run of peers its rank. */
export function fillRanks(starts: usize, groups: i32, edges: usize, out: usize, kind: Ranking): void {
  for (let group = 0; group < groups; group++) {
    const begin = integer(starts, group);
    const end = integer(starts, group + 1);
    for (let at = begin, dense = 1; at < end; dense++) {
      const next = endOfPeers(edges, at);
      let value = f64(kind === Ranking.Rank ? at - begin + 1 : dense);
      if (kind === Ranking.PercentRank) value = f64(at - begin) / max(end - begin - 1, 1);
      else if (kind === Ranking.CumeDist) value = f64(next - begin) / (end - begin);
      for (; at < next; at++) setFloat(out, at, value);
    }
  }
}

/** SQL's ntile: the first buckets take the remainder. With more buckets than rows, this numbers the rows. */
export function fillBuckets(starts: usize, groups: i32, out: usize, buckets: i32): void {
  for (let group = 0; group < groups; group++) {
    let at = integer(starts, group);
    const end = integer(starts, group + 1);
    const size = (end - at) / buckets;
    const larger = end - at - size * buckets;
    for (let bucket = 1; at < end; bucket++) {
      for (const edge = at + size + i32(bucket <= larger); at < edge; at++) setFloat(out, at, bucket);
    }
  }
}

/** The value `offset` rows later, or `fallback` where the partition has no such row. */
export function fillShifted(starts: usize, groups: i32, values: usize, out: usize, offset: i32, fallback: f64): void {
  for (let group = 0; group < groups; group++) {
    shiftRows(values, out, integer(starts, group), integer(starts, group + 1), offset, fallback);
  }
}
