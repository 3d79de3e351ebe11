// Between order by id and order by time. The times of a piece of rows, which is in id order, are given as runs of
// three integers: `repeats` series in turn each have `length` rows, at consecutive times from `first`.
import { cell, slot } from '../drivers/call';
import { loadLanes, storeLanes } from '../math/lanes';

/** Series that are moved together, so that each time's share of them fills a cache line. */
const STRIP = 8;

/** Adds the runs to a table of differences, whose running sum is the number of rows at each time. */
export function countRuns(differences: usize, runs: usize, count: i32): void {
  for (let run = runs, end = slot(runs, count); run < end; run += 12) {
    const first = slot(differences, load<i32>(run));
    const after = slot(first, load<i32>(run, 4));
    store<i32>(first, load<i32>(first) + load<i32>(run, 8));
    store<i32>(after, load<i32>(after) - load<i32>(run, 8));
  }
}

/** Moves one time's rows of two series, which are `apart` bytes from each other in id order. */
function movePair(byId: usize, byTime: usize, apart: usize, forwards: bool): void {
  if (forwards) v128.store(byTime, loadLanes(byId, byId + apart));
  else storeLanes(byId, byId + apart, v128.load(byTime));
}

function move(byId: usize, byTime: usize, cursors: usize, runs: usize, count: i32, forwards: bool): void {
  for (let run = runs, end = slot(runs, count); run < end; run += 12) {
    const first = slot(cursors, load<i32>(run));
    const after = slot(first, load<i32>(run, 4));
    const series = cell(0, load<i32>(run, 4));
    for (let left = load<i32>(run, 8); left > 0; left -= STRIP) {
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
          for (let i = 0; i < width; i++) {
            if (forwards) store<i64>(cell(at, i), load<i64>(row + series * i));
            else store<i64>(row + series * i, load<i64>(cell(at, i)));
          }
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
