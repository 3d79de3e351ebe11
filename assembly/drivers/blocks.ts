// Divides the work of a window kernel between two SIMD lanes. A block is the n consecutive results, for a window of n
// rows, that are computed from one pivot: see slide.ts.
import { reserve } from '../scratch';
import { Call, fillRows } from './call';
import { rowsSincePivot } from './resume';

/** Two equally long ranges of rows, one for each lane. Each is whole blocks, or the short block that ends a series. */
@unmanaged
export class BlockPair {
  first!: i32;
  second!: i32;
  rows!: i32;

  @inline next(): BlockPair {
    return changetype<BlockPair>(changetype<usize>(this) + offsetof<BlockPair>());
  }

  /** Sets this pair, and gives the next. */
  set(first: i32, second: i32, rows: i32): BlockPair {
    this.first = first;
    this.second = second;
    this.rows = rows;
    return this.next();
  }

  /** Whether a block takes this pair's second lane. It is free while it only repeats the first. */
  takes(row: i32, rows: i32): bool {
    if (this.rows !== rows || this.second !== this.first) return false;
    this.second = row;
    return true;
  }
}

/** Makes the rows of a group that have no full window missing, and gives the first row that has one. */
export function skipWarmUp(call: Call, group: i32): i32 {
  const first = min(call.begin(group) + call.window - 1, call.end(group));
  if (!call.newestOnly || first === call.end(group)) fillRows(call.out, call.begin(group), first, NaN);
  return first;
}

/** A list of pairs that covers every full window, and ends with one of no rows. The rows before are made missing. */
export function pairBlocks(call: Call): BlockPair {
  const window = call.window;
  const list = changetype<BlockPair>(reserve(offsetof<BlockPair>() * (3 * call.groups + 1)));
  let free = list;
  // A series is split in halves. A block that is left over shares a pair with one of the same length from a later series.
  let odd = list;
  let short = list;
  list.rows = 0;
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let row = inline.always(skipWarmUp(call, group));
    if (call.newestOnly && row < end) row -= inline.always(rowsSincePivot(call, group));
    const half = end - row < 2 * window ? 0 : ((end - row) / (2 * window)) * window;
    if (half > 0) free = free.set(row, row + half, half);
    row += 2 * half;
    if (row + window <= end) {
      if (!odd.takes(row, window)) free = (odd = free).set(row, row, window);
      row += window;
    }
    if (row < end && !short.takes(row, end - row)) free = (short = free).set(row, row, end - row);
  }
  free.rows = 0;
  return list;
}
