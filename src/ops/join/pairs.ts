import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { take, takeIntegers } from '../../data/take.js';
import type { Work } from '../../data/work.js';
import { inSlices } from '../../data/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Matches } from './match.js';

/** How many rows a join gives for a row on the left: one for each match, but from `least` to `most`. */
export interface Multiplicity {
  readonly least: number;
  readonly most: number;
  /** Only the rows with no match are kept. */
  readonly unmatched?: boolean;
}

/** The result's rows for a slice of the left. On the right, -1 means no match. */
export interface Pairs {
  readonly from: number;
  readonly to: number;
  /** Counted from `from`. Absent if each row appears exactly once. */
  readonly left?: Int32Array;
  readonly right: Int32Array;
}

/** The rows of a join, counted and ready to be listed. */
export interface Pairing {
  readonly total: number;
  /** Each row on the left appears exactly once. */
  readonly whole: boolean;
  /** Each pair has a row on the right. */
  readonly complete: boolean;
  /** Lists the pairs a slice at a time, in the order of the left and then the right. */
  list(visit: (pairs: Pairs) => void): Work<void>;
}

/** Counts the rows of a join. */
export function* pairUp(matches: Matches, { least, most, unmatched }: Multiplicity): Work<Pairing> {
  const { codes, begins, counts, rows } = matches;
  // The place after the last of the right's rows stands for no match.
  const sizes = new Int32Array(counts.length);
  const places = begins.slice();
  const partners = new Int32Array(rows.length + 1);
  partners.set(rows);
  partners[rows.length] = -1;
  let largest = 0;
  for (let code = 0; code < counts.length; code++) {
    sizes[code] = unmatched ? Number(counts[code] === 0) : Math.max(least, Math.min(counts[code], most));
    if (counts[code] === 0) places[code] = rows.length;
    largest = Math.max(largest, sizes[code]);
  }
  const totals = new Map<number, number>();
  const count = (from: number, to: number) =>
    totals.set(from, runKernel('countPairs', { reads: [codes.subarray(from, to), sizes] }, to - from));
  yield* inSlices(codes.length, count, counts.length);
  const total = [...totals.values()].reduce((sum, size) => sum + size, 0);
  const firstPartners = takeIntegers(partners, places);

  const pairsOf = (from: number, to: number): Pairs => {
    const own = codes.subarray(from, to);
    const size = totals.get(from) as number;
    if (largest === 1 && size === own.length) return { from, to, right: takeIntegers(firstPartners, own) };
    const [left, right] = [new Int32Array(size), new Int32Array(size)];
    runKernel(
      'listPairs',
      { reads: [own, sizes, largest > 1 ? places : firstPartners], writes: [left, right] },
      own.length,
    );
    return { from, to, left, right: largest > 1 ? takeIntegers(partners, right) : right };
  };
  return {
    total,
    whole: largest === 1 && total === codes.length,
    complete: least === 0 && !unmatched,
    list: (visit) => inSlices(codes.length, (from, to) => visit(pairsOf(from, to)), counts.length),
  };
}

/** Columns of both sides of a join. Those on the right are each one chunk. */
interface Sides {
  readonly left: readonly Column[];
  readonly right: readonly Column[];
}

function markRows(rows: Int32Array, marks: Uint8Array): void {
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) marks[rows[i]] = 1;
}

/** The left's and then the right's columns, with a row for each pair. It marks the right's rows that are `used`. */
export function* joinRows({ left, right }: Sides, pairing: Pairing, used?: Uint8Array): Work<Column[]> {
  const [lefts, rights] = [left, right].map((side) => side.map((): Chunk[] => []));
  const copied = pairing.whole ? [] : left;
  if (copied.length + right.length === 0 && !used) return [...left];
  yield* pairing.list((pairs) => {
    for (const [i, column] of copied.entries()) {
      const slice = column.slice(pairs.from, pairs.to);
      lefts[i].push(...(pairs.left ? [take(flatten(slice), pairs.left, true)] : slice.chunks));
    }
    for (const [i, { chunks }] of right.entries()) rights[i].push(take(chunks[0], pairs.right, pairing.complete));
    if (used) markRows(pairs.right, used);
  });
  const columnsOf = (side: readonly Column[], chunks: Chunk[][]) =>
    side.map(({ type }, i) => new Column(type, chunks[i]));
  return [...(pairing.whole ? left : columnsOf(left, lefts)), ...columnsOf(right, rights)];
}
