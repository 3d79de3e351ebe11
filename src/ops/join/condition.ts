import { flattened } from '../../data/cells/columns.js';
import { takeRows } from '../../data/cells/take-rows.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { countUp } from '../../data/order.js';
import { Table } from '../../data/table.js';
import { SLICE_ROWS } from '../../data/work.js';
import { startsOf } from '../../runtime/panel/panel.js';
import type { Action } from '../action.js';
import { Batch, type Bound } from '../bound.js';
import type { Matches } from './match.js';

/** What a pair of rows must meet besides having equal keys. */
export interface JoinCondition {
  readonly predicate: Bound;
  /** For each column of the right side that it reads, the name that it has there. The others are the left's. */
  readonly sources: ReadonlyMap<string, string>;
}

/** Lists all pairs a slice at a time, since there may be far more of them than meet a condition. It reuses its arrays. */
function* candidates({ codes, begins, counts, rows }: Matches): Generator<[left: Int32Array, right: Int32Array]> {
  const left = new Int32Array(SLICE_ROWS);
  const right = new Int32Array(SLICE_ROWS);
  let row = 0;
  let listed = 0;
  const fill = (): number => {
    let size = 0;
    for (; row < codes.length; row++, listed = 0) {
      const code = codes[row];
      for (; listed < counts[code]; listed++) {
        if (size === SLICE_ROWS) return size;
        left[size] = row;
        right[size++] = rows[begins[code] + listed];
      }
    }
    return size;
  };
  for (let size = fill(); size > 0; size = fill()) yield [left.subarray(0, size), right.subarray(0, size)];
}

/** The matches that meet a condition, up to `most` for each row. Each row on the left gets a code of its own. */
export async function narrowMatches(
  matches: Matches,
  sides: { readonly left: Table; readonly right: Table },
  { predicate, sources }: JoinCondition,
  most: number,
  action: Action,
): Promise<Matches> {
  const columns = predicate.reads.map((name) =>
    flattened(sources.has(name) ? sides.right.column(sources.get(name) as string) : sides.left.column(name)),
  );
  const counts = new Int32Array(matches.codes.length);
  let rows = new Int32Array(SLICE_ROWS);
  let total = 0;
  const keep = (flags: Float64Array, left: Int32Array, right: Int32Array): void => {
    for (let pair = 0; pair < flags.length; pair++) {
      if (flags[pair] !== 1 || counts[left[pair]] >= most) continue;
      counts[left[pair]]++;
      rows[total++] = right[pair];
    }
  };
  for (const [left, right] of candidates(matches)) {
    const paired: [string, Column][] = [];
    for (const [i, name] of predicate.reads.entries())
      paired.push([name, await action.run(takeRows(columns[i], [sources.has(name) ? right : left]))]);
    const [flags] = await new Batch(new Table(paired, left.length), action).columns([predicate]);
    if (total + left.length > rows.length) {
      action.memory.check('A join', { rows: total, bytes: 3 * rows.byteLength });
      const larger = new Int32Array(2 * rows.length);
      larger.set(rows);
      rows = larger;
    }
    keep(toNumbers(flatten(flags)), left, right);
    await action.pause();
  }
  return { codes: countUp(counts.length), begins: startsOf(counts), counts, rows: rows.subarray(0, total) };
}
