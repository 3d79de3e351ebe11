// Between order by id and order by time. The times of a piece of rows, which is in id order, are given as runs of
// three integers: `repeats` series in turn each have `length` rows, at consecutive times from `first`. Where runs would
// be too short to repay their branches, there is instead one of no length, followed by the time of each of its `repeats`.
import { slot } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';
import { loadLanes, storeLanes } from '../math/lanes';

/** Series that are moved together, so that each time's share of them fills a cache line. */
const STRIP = 8;

function addRange(differences: usize, first: i32, length: i32, repeats: i32): void {
  setInteger(differences, first, integer(differences, first) + repeats);
  setInteger(differences, first + length, integer(differences, first + length) - repeats);
}

/** Adds the runs to a table of differences, whose running sum is the number of rows at each time. */
export function countRuns(differences: usize, runs: usize, count: i32): void {
  for (let run = runs, end = slot(runs, count); run < end; run += 12) {
    const repeats = load<i32>(run, 8);
    if (load<i32>(run, 4) > 0) addRange(differences, load<i32>(run), load<i32>(run, 4), repeats);
    else for (let left = repeats; left > 0; left--, run += 4) addRange(differences, load<i32>(run, 12), 1, 1);
  }
}

function moveOne<T>(byId: usize, byTime: usize, forwards: bool): void {
  if (forwards) store<T>(byTime, load<T>(byId));
  else store<T>(byId, load<T>(byTime));
}

/** Moves one time's doubles of two series, which are `apart` bytes from each other in id order. */
function movePair(byId: usize, byTime: usize, apart: usize, forwards: bool): void {
  if (forwards) v128.store(byTime, loadLanes(byId, byId + apart));
  else storeLanes(byId, byId + apart, v128.load(byTime));
}

/** The low or the high halves of two vectors, a byte from each in turn. */
function interleave(a: v128, b: v128, high: bool): v128 {
  return high
    ? i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
    : i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/** The address of a square's row: one series at eight times, or eight series at one time. */
function rowOf(byId: usize, byTime: usize, apart: usize, cursors: usize, row: i32, inIdOrder: bool): usize {
  return inIdOrder ? byId + apart * row : byTime + integer(cursors, row);
}

/** Moves the bytes of a strip at eight times. Three perfect shuffles of such a square transpose it. */
function moveSquare(byId: usize, byTime: usize, apart: usize, cursors: usize, forwards: bool): void {
  let a = loadLanes(rowOf(byId, byTime, apart, cursors, 0, forwards), rowOf(byId, byTime, apart, cursors, 1, forwards));
  let b = loadLanes(rowOf(byId, byTime, apart, cursors, 2, forwards), rowOf(byId, byTime, apart, cursors, 3, forwards));
  let c = loadLanes(rowOf(byId, byTime, apart, cursors, 4, forwards), rowOf(byId, byTime, apart, cursors, 5, forwards));
  let d = loadLanes(rowOf(byId, byTime, apart, cursors, 6, forwards), rowOf(byId, byTime, apart, cursors, 7, forwards));
  for (let round = 0; round < 3; round++) {
    const first = a;
    const second = b;
    a = interleave(first, c, false);
    b = interleave(first, c, true);
    c = interleave(second, d, false);
    d = interleave(second, d, true);
  }
  const back = !forwards;
  storeLanes(rowOf(byId, byTime, apart, cursors, 0, back), rowOf(byId, byTime, apart, cursors, 1, back), a);
  storeLanes(rowOf(byId, byTime, apart, cursors, 2, back), rowOf(byId, byTime, apart, cursors, 3, back), b);
  storeLanes(rowOf(byId, byTime, apart, cursors, 4, back), rowOf(byId, byTime, apart, cursors, 5, back), c);
  storeLanes(rowOf(byId, byTime, apart, cursors, 6, back), rowOf(byId, byTime, apart, cursors, 7, back), d);
  v128.store(cursors, i32x4.add(v128.load(cursors), i32x4.splat(STRIP)));
  v128.store(cursors, i32x4.add(v128.load(cursors, 16), i32x4.splat(STRIP)), 16);
}

function move<T>(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32, forwards: bool): void {
  const size = sizeof<T>();
  for (let run = runs, end = slot(runs, count); run < end; run += 12) {
    const first = slot(cursors, load<i32>(run));
    const after = slot(first, load<i32>(run, 4));
    const series = size * load<usize>(run, 4);
    let left = load<i32>(run, 8);
    for (; series === 0 && left > 0; left--, run += 4, byId += size) {
      const place = integer(cursors, load<i32>(run, 12));
      setInteger(cursors, load<i32>(run, 12), place + 1);
      inline.always(moveOne<T>(byId, byTime + size * place, forwards));
    }
    for (; left > 0; left -= STRIP) {
      const width = min(left, STRIP);
      let cursor = first;
      let row = byId;
      for (; size === 1 && width === STRIP && slot(cursor, 8) <= after; cursor += 32, row += 8) {
        inline.always(moveSquare(row, byTime, series, cursor, forwards));
      }
      for (; cursor < after; cursor += 4, row += size) {
        const place = load<i32>(cursor);
        store<i32>(cursor, place + width);
        const at = byTime + size * place;
        if (size === 8 && width === STRIP) {
          inline.always(movePair(row, at, series, forwards));
          inline.always(movePair(row + series * 2, at + 16, series, forwards));
          inline.always(movePair(row + series * 4, at + 32, series, forwards));
          inline.always(movePair(row + series * 6, at + 48, series, forwards));
        } else {
          for (let i = 0; i < width; i++) inline.always(moveOne<T>(row + series * i, at + size * i, forwards));
        }
      }
      byId += series * width;
    }
  }
}

/** Appends a piece's rows, doubles or packed bytes, to their times. `cursors` holds the next free row of each time, and is advanced. */
export function toTimeOrder(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32, packed: bool): void {
  if (packed) inline.always(move<u8>(byId, byTime, cursors, runs, count, true));
  else inline.always(move<i64>(byId, byTime, cursors, runs, count, true));
}

/** The reverse of `toTimeOrder`. */
export function toIdOrder(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32, packed: bool): void {
  if (packed) inline.always(move<u8>(byId, byTime, cursors, runs, count, false));
  else inline.always(move<i64>(byId, byTime, cursors, runs, count, false));
}
