// Between two series, each a run of cells, and their pair of lanes in a tile whose rows are `pitch` bytes apart.
import { loadLanes, storeLanes } from '../math/lanes';

function firsts(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 0, 2);
}

function seconds(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 1, 3);
}

export function toLanes(pair: usize, pitch: usize, first: usize, second: usize, count: i32): void {
  for (; count > 1; count -= 2, first += 16, second += 16, pair += 2 * pitch) {
    const a = v128.load(first);
    const b = v128.load(second);
    v128.store(pair, firsts(a, b));
    v128.store(pair + pitch, seconds(a, b));
  }
  if (count > 0) v128.store(pair, loadLanes(first, second));
}

/** `first` is written last, so a lone series can stand in for `second` as well. */
export function fromLanes(pair: usize, pitch: usize, first: usize, second: usize, count: i32): void {
  for (; count > 1; count -= 2, first += 16, second += 16, pair += 2 * pitch) {
    const a = v128.load(pair);
    const b = v128.load(pair + pitch);
    v128.store(second, seconds(a, b));
    v128.store(first, firsts(a, b));
  }
  if (count > 0) storeLanes(second, first, loadLanes(pair + 8, pair));
}
