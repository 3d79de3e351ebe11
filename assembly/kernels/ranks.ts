import { Call, cell } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { endOfTie, item, keyAt, rowAt, sortRows } from '../drivers/sort';
import { reserve } from '../scratch';

/**
 * Gives each row the count of rows that sort strictly before it. Arguments: the sign of the order (-1 is descending),
 * and whether the count is given as a percentage of the other rows or else as a rank from 1.
 */
export function rank(call: Call): void {
  const items = reserve(item(0, call.longest()));
  const out = call.out;
  const percent = call.arg(1) !== 0;
  for (let group = 0; group < call.groups; group++) {
    const count = call.end(group) - call.begin(group);
    const others = f64(max(count - 1, 1));
    sortRows(items, call.input(0), call.begin(group), call.end(group), call.arg(0));
    let result = 0.0;
    let previous = NaN;
    for (let i = 0; i < count; i++) {
      if (keyAt(items, i) !== previous) result = percent ? (100 * f64(i)) / others : f64(i + 1);
      previous = keyAt(items, i);
      setFloat(out, rowAt(items, i), result);
    }
  }
}

/** Writes each value's ascending rank from 1, less `origin`. Ties share the mean of their ranks. */
export function averageRanks(out: usize, x: usize, count: i32, items: usize, origin: f64): void {
  sortRows(items, x, 0, count, 1);
  for (let i = 0; i < count; ) {
    const end = endOfTie(items, i, count);
    const average = f64(i + 1 + end) / 2 - origin;
    for (; i < end; i++) setFloat(out, rowAt(items, i), average);
  }
}

/** Gives each row its average rank over the count of its group. */
export function fractionalRank(call: Call): void {
  const items = reserve(item(0, call.longest()));
  for (let group = 0; group < call.groups; group++) {
    const count = call.end(group) - call.begin(group);
    const out = cell(call.out, call.begin(group));
    averageRanks(out, cell(call.input(0), call.begin(group)), count, items, 0);
    for (let row = 0; row < count; row++) setFloat(out, row, float(out, row) / count);
  }
}
