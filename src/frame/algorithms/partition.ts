import type { Codes } from '../../column/codes.js';
import { accumulate, countUp, tally } from '../../column/order.js';
import { takeIntegers } from '../../column/take.js';
import { inSlices, SLICE_ROWS, type Work } from '../../column/work.js';
import { consecutivePieces, type Pieces, scatteredPieces } from './pieces.js';

/** Pieces that each hold whole groups. */
export interface Partitioning {
  readonly pieces: Pieces;
  /** For each piece, the codes of its groups, and where each begins once the piece is sorted. A group may be empty. */
  readonly groups: readonly { readonly codes: Int32Array; readonly starts: Int32Array }[];
  /** For each piece, each row's position among the piece's groups. Absent if the groups' rows are together. */
  readonly members?: () => Work<Int32Array[]>;
}

const MOST_PIECES = 128;

/** Records each change of code, and gives their number, or -1 once a group comes back or, if `rising`, is out of turn. */
function findRuns(
  codes: Int32Array,
  seen: Uint8Array,
  starts: Int32Array,
  runs: number,
  rising: boolean,
  from: number,
  to: number,
) {
  for (let row = from, previous = from > 0 ? codes[from - 1] : -1; row < to; row++) {
    if (codes[row] === previous) continue;
    if (seen[codes[row]] !== 0 || (rising && codes[row] < previous)) return -1;
    previous = codes[row];
    seen[previous] = 1;
    starts[runs++] = row;
  }
  return runs;
}

/** Cuts groups into pieces of at least `least` rows. Gives each piece's first group and its own starts. */
function cut(starts: Int32Array, least: number): { first: number; starts: Int32Array }[] {
  const pieces = [];
  for (let first = 0, last = 0; first + 1 < starts.length; first = last) {
    while (last + 1 < starts.length && starts[last] - starts[first] < least) last++;
    const own = starts.slice(first, last + 1);
    for (let group = 0; group < own.length; group++) own[group] -= starts[first];
    pieces.push({ first, starts: own });
  }
  return pieces;
}

const sizesOf = (cuts: readonly { starts: Int32Array }[]): number[] =>
  cuts.map(({ starts }) => starts[starts.length - 1]);

function lookUp(codes: Int32Array, table: Uint8Array, pieceOf: Uint8Array, from: number, to: number): void {
  for (let row = from; row < to; row++) pieceOf[row] = table[codes[row]];
}

function dealCodes(codes: Int32Array, pieceOf: Uint8Array, firsts: Int32Array, arrays: Int32Array[], next: Int32Array) {
  for (let row = 0; row < codes.length; row++) {
    const piece = pieceOf[row];
    arrays[piece][next[piece]++] = codes[row] - firsts[piece];
  }
}

function* scatter({ codes, count }: Codes): Work<Partitioning> {
  const [starts, table, pieceOf] = [new Int32Array(count + 1), new Uint8Array(count), new Uint8Array(codes.length)];
  yield* inSlices(codes.length, (from, to) => tally(codes.subarray(from, to), starts));
  const cuts = cut(accumulate(starts), Math.max(SLICE_ROWS, codes.length / MOST_PIECES));
  for (const [piece, { first, starts }] of cuts.entries()) table.fill(piece, first, first + starts.length - 1);
  yield* inSlices(codes.length, (from, to) => lookUp(codes, table, pieceOf, from, to));
  const [sizes, firsts] = [sizesOf(cuts), Int32Array.from(cuts, ({ first }) => first)];
  return {
    pieces: scatteredPieces(pieceOf, sizes),
    groups: cuts.map(({ first, starts }) => ({ codes: countUp(new Int32Array(starts.length - 1), first), starts })),
    *members() {
      const [arrays, next] = [sizes.map((size) => new Int32Array(size)), new Int32Array(sizes.length)];
      yield* inSlices(codes.length, (from, to) =>
        dealCodes(codes.subarray(from, to), pieceOf.subarray(from, to), firsts, arrays, next),
      );
      return arrays;
    },
  };
}

/** Pieces that are one group each. */
export function ungrouped(pieces: Pieces): Partitioning {
  return { pieces, groups: pieces.sizes.map((size) => ({ codes: Int32Array.of(0), starts: Int32Array.of(0, size) })) };
}

/** Deals rows into pieces by group. No row moves if each group's are together. With `rising`, groups go by code. */
export function* partition(coded: Codes, rising = false): Work<Partitioning> {
  const { codes, count } = coded;
  const [seen, starts] = [new Uint8Array(count), new Int32Array(Math.min(count, codes.length) + 1)];
  let runs = 0;
  yield* inSlices(codes.length, (from, to) => (runs = findRuns(codes, seen, starts, runs, rising, from, to)) < 0);
  if (runs < 0) return yield* scatter(coded);
  starts[runs] = codes.length;
  const cuts = cut(starts.subarray(0, runs + 1), SLICE_ROWS);
  const codesOfRuns = takeIntegers(codes, starts.subarray(0, runs));
  return {
    pieces: consecutivePieces(sizesOf(cuts)),
    groups: cuts.map(({ first, starts }) => ({
      codes: codesOfRuns.subarray(first, first + starts.length - 1),
      starts,
    })),
  };
}
