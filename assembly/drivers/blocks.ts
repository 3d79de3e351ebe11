// Shares the results of a window kernel between its two lanes. A block is one window's worth of them: see slide.ts.
import { reserve } from '../scratch';
import { Call, fillRows } from './call';

/** Two equally long stretches, by their first rows. Each is whole blocks, or the short block that ends a series. */
@unmanaged
export class StretchPair {
  first!: i32;
  second!: i32;
  rows!: i32;

  @inline next(): StretchPair {
    return changetype<StretchPair>(changetype<usize>(this) + offsetof<StretchPair>());
  }

  /** Sets this pair, and gives the next. */
  set(first: i32, second: i32, rows: i32): StretchPair {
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

/** Marks the rows of a group that have no full window as missing, and gives the first row that has one. */
export function skipWarmUp(call: Call, group: i32): i32 {
  const first = min(call.begin(group) + call.window - 1, call.end(group));
  fillRows(call.out, call.begin(group), first, NaN);
  return first;
}

/** A list of pairs that covers every full window, and ends with one of no rows. The rows before are marked missing. */
export function pairStretches(call: Call): StretchPair {
  const window = call.window;
  const list = changetype<StretchPair>(reserve(offsetof<StretchPair>() * (3 * call.groups + 1)));
  let free = list;
  // What is left of a series' two halves waits for the like from the next series.
  let odd = list;
  let short = list;
  list.rows = 0;
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let row = skipWarmUp(call, group);
    const half = ((end - row) / (2 * window)) * window;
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
