// Between order by id and order by time. The times of a piece of rows, which is in id order, are given as runs of
// three integers: `repeats` series in turn each have `length` rows, at consecutive times from `first`. Where runs would
// be too short to repay their branches, there is instead one of no length, followed by the time of each of its `repeats`.
import { cell, slot } from '../drivers/call';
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

/** Moves one time's rows of two series, which are `apart` bytes from each other in id order. */
function movePair(byId: usize, byTime: usize, apart: usize, forwards: bool): void {
  if (forwards) v128.store(byTime, loadLanes(byId, byId + apart));
  else storeLanes(byId, byId + apart, v128.load(byTime));
}

function moveOne(byId: usize, byTime: usize, forwards: bool): void {
  if (forwards) store<i64>(byTime, load<i64>(byId));
  else store<i64>(byId, load<i64>(byTime));
}

function move(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32, forwards: bool): void {
  for (let run = runs, end = slot(runs, count); run < end; run += 12) {
    const first = slot(cursors, load<i32>(run));
    const after = slot(first, load<i32>(run, 4));
    const series = cell(0, load<i32>(run, 4));
    let left = load<i32>(run, 8);
    for (; series === 0 && left > 0; left--, run += 4, byId += 8) {
      const place = integer(cursors, load<i32>(run, 12));
      setInteger(cursors, load<i32>(run, 12), place + 1);
      inline.always(moveOne(byId, cell(byTime, place), forwards));
    }
    for (; left > 0; left -= STRIP) {
      const width = min(left, STRIP);
      for (let cursor = first, row = byId; cursor < after; cursor += 4, row += 8) {
        const place = load<i32>(cursor);
        store<i32>(cursor, place + width);
        const at = cell(byTime, place);
        if (width === STRIP) {
          inline.always(movePair(row, at, series, forwards));
          inline.always(movePair(row + series * 2, at + 16, series, forwards));
          inline.always(movePair(row + series * 4, at + 32, series, forwards));
          inline.always(movePair(row + series * 6, at + 48, series, forwards));
        } else {
          for (let i = 0; i < width; i++) inline.always(moveOne(row + series * i, cell(at, i), forwards));
        }
      }
      byId += series * width;
    }
  }
}

/** Appends a piece's rows to their times. `cursors` holds the next free row of each time, and is advanced. */
export function toTimeOrder(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32): void {
  inline.always(move(byId, byTime, cursors, runs, count, true));
}

/** The reverse of `toTimeOrder`. */
export function toIdOrder(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32): void {
  inline.always(move(byId, byTime, cursors, runs, count, false));
}
