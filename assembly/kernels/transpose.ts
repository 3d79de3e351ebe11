// Between order by id and order by time. The times of a piece of rows, which is in id order, are given as runs of
// three integers: `repeats` series in turn each have `length` rows, at consecutive times from `first`.
import { cell, slot } from '../drivers/call';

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
        let across = row;
        for (let at = cell(byTime, place), stop = cell(at, width); at < stop; at += 8, across += series) {
          if (forwards) store<i64>(at, load<i64>(across));
          else store<i64>(across, load<i64>(at));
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
