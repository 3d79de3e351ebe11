import type { Chunk } from '../../column/chunk.js';
import { Column } from '../../column/column.js';
import { flatten } from '../../column/flatten.js';
import { take } from '../../column/take.js';
import type { Work } from '../../column/work.js';
import type { Pairing } from './pairs.js';

/** Columns of both sides of a join. Those on the right are each one chunk. */
export interface Sides {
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
