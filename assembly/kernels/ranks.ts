import { Call } from '../drivers/call';
import { setFloat } from '../drivers/cells';
import { item, keyAt, rowAt, sortRows } from '../drivers/sort';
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
