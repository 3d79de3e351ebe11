import { cell, slot } from '../drivers/call';
import { item, keyAt, rowAt, setItem, sortItems } from '../drivers/sort';
import { mark, release, reserve } from '../scratch';

function keyOf(keys: usize, rows: usize, at: i32): f64 {
  return load<f64>(cell(keys, load<i32>(slot(rows, at))));
}

/** Sorts one run, with its missing keys at one end, and marks where the key changes. */
function sortRun(keys: usize, rows: usize, edges: usize, begin: i32, end: i32, sign: f64, missingFirst: bool): void {
  const position = mark();
  const items = reserve(item(0, end - begin));
  let present = 0;
  let missing = 0;
  for (let at = begin; at < end; at++) {
    const row = load<i32>(slot(rows, at));
    const key = load<f64>(cell(keys, row));
    if (isNaN(key)) store<i32>(slot(rows, begin + missing++), row);
    else setItem(items, present++, sign * key, row);
  }
  if (missingFirst) begin += missing;
  else if (missing > 0) memory.copy(slot(rows, begin + present), slot(rows, begin), slot(0, missing));
  sortItems(items, present);
  let previous: f64 = NaN;
  for (let i = 0; i < present; i++) {
    store<i32>(slot(rows, begin + i), rowAt(items, i));
    store<bool>(edges + begin + i, keyAt(items, i) !== previous);
    previous = keyAt(items, i);
  }
  store<bool>(edges + begin + present, true);
  release(position);
}

/**
 * Orders tied rows by one more key. `rows` has `count` row numbers, and `edges` a byte for each that is 1 where a run
 * of ties begins, and then a final 1. `sign` is -1 for a descending key. Rows that still tie keep their order.
 */
export function sortRuns(keys: usize, rows: usize, edges: usize, count: i32, sign: f64, missingFirst: bool): void {
  for (let begin = 0, end = 1; begin < count; begin = end++) {
    // Most runs are in order already, so their new edges are marked on the way. A sort marks them afresh.
    for (let previous = sign * keyOf(keys, rows, begin); !load<bool>(edges + end); end++) {
      const key = sign * keyOf(keys, rows, end);
      if (key >= previous) {
        store<bool>(edges + end, key > previous);
        previous = key;
        continue;
      }
      while (!load<bool>(edges + end)) end++;
      memory.fill(edges + begin + 1, 0, end - begin - 1);
      sortRun(keys, rows, edges, begin, end, sign, missingFirst);
      break;
    }
  }
}
