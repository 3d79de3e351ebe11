import { takeRows } from '../../data/cells/take-rows.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { trueRowsOf } from '../../data/keep-rows.js';
import { Table } from '../../data/table.js';
import { takeIntegers } from '../../data/take.js';
import { SLICE_ROWS } from '../../data/work.js';
import type { Action } from '../action.js';
import { Batch, type Bound } from '../bound.js';
import type { Matches } from './match.js';
import type { Multiplicity, Pairing, Pairs } from './pairs.js';

/** What a pair of rows must meet besides having equal keys. */
export interface JoinCondition {
  readonly predicate: Bound;
  /** For each column of the right side that it reads, the name that it has there. The others are the left's. */
  readonly sources: ReadonlyMap<string, string>;
}

type Listed = Required<Pairs>;

/** Lists all pairs a slice at a time, since there may be far more of them than meet a condition. It reuses its arrays. */
function* candidates({ codes, begins, counts, rows }: Matches): Generator<Listed> {
  const left = new Int32Array(SLICE_ROWS);
  const right = new Int32Array(SLICE_ROWS);
  const next = { row: 0, listed: 0 };
  const fill = (from: number, to: number): number => {
    let size = 0;
    for (let row = from, listed = next.listed; row < to; row++, listed = 0) {
      const code = codes[row];
      for (const count = counts[code]; listed < count; listed++) {
        if (size === SLICE_ROWS) {
          Object.assign(next, { row, listed });
          return size;
        }
        left[size] = row - from;
        right[size++] = rows[begins[code] + listed];
      }
    }
    Object.assign(next, { row: to, listed: 0 });
    return size;
  };
  while (next.row < codes.length) {
    const from = next.row;
    const size = fill(from, Math.min(from + SLICE_ROWS, codes.length));
    const pairs = { left: left.subarray(0, size), right: right.subarray(0, size) };
    if (size > 0) yield { from, to: from + left[size - 1] + 1, ...pairs };
  }
}

/**
 * Turns matching pairs into the rows of a join that is not inner. `matched` is the last row on the left that had a
 * match before them. The rows between two that have one have none.
 */
function applyMultiplicity(pairs: Listed, matched: number, { least, most, unmatched }: Multiplicity): Listed {
  const from = Math.max(matched, 0);
  const room = pairs.left.length + pairs.to - from;
  const [left, right] = [new Int32Array(room), new Int32Array(room)];
  let size = 0;
  for (let pair = 0, previous = matched; pair < pairs.left.length; pair++) {
    const row = pairs.from + pairs.left[pair];
    for (let lone = previous + 1; (least > 0 || unmatched) && lone < row; lone++) {
      left[size] = lone - from;
      right[size++] = -1;
    }
    if (!unmatched && pairs.right[pair] >= 0 && (most > 1 || row > previous)) {
      left[size] = row - from;
      right[size++] = pairs.right[pair];
    }
    previous = row;
  }
  return { from, to: pairs.to, left: left.slice(0, size), right: right.slice(0, size) };
}

/** The rows of a join whose pairs must meet a condition. The right side's columns are each one chunk. */
export async function pairUpWhere(
  matches: Matches,
  sides: { readonly left: Table; readonly right: Table },
  { predicate, sources }: JoinCondition,
  multiplicity: Multiplicity,
  action: Action,
): Promise<Pairing> {
  const { least, most, unmatched } = multiplicity;
  const isInner = least === 0 && most > 1;
  const rows = matches.codes.length;
  const kept: Listed[] = [];
  let total = 0;
  let matched = -1;
  const keep = (found: Listed): void => {
    const pairs = isInner ? found : applyMultiplicity(found, matched, multiplicity);
    matched = found.from + found.left[found.left.length - 1];
    if (pairs.left.length > 0) kept.push(pairs);
    total += pairs.left.length;
    action.memory.check('A join', { rows: total, bytes: 8 * total });
  };
  for (const { from, to, left, right } of candidates(matches)) {
    const paired: [string, Column][] = [];
    for (const name of predicate.reads) {
      const source = sources.get(name);
      const column = source === undefined ? sides.left.column(name).slice(from, to) : sides.right.column(source);
      paired.push([name, await action.run(takeRows(column, [source === undefined ? left : right]))]);
    }
    const [flags] = await new Batch(new Table(paired, left.length), action).columns([predicate]);
    const found = trueRowsOf(flatten(flags));
    if (found.length > 0) keep({ from, to, left: takeIntegers(left, found), right: takeIntegers(right, found) });
    await action.pause();
  }
  // A pair without a partner, past the last row, settles the rows after the last match.
  if (!isInner) keep({ from: rows, to: rows, left: Int32Array.of(0), right: Int32Array.of(-1) });
  return {
    total,
    whole: total === rows && (least > 0 || most === 1),
    complete: least === 0 && !unmatched,
    *list(visit) {
      for (const pairs of kept) yield visit(pairs);
    },
  };
}
