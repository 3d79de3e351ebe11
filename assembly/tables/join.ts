import { integer, setInteger } from '../drivers/cells';

/** How many pairs some rows make, given how many each code does. */
export function countPairs(codes: usize, sizes: usize, count: i32): f64 {
  let pairs: i64 = 0;
  for (let row = 0; row < count; row++) pairs += integer(sizes, integer(codes, row));
  return f64(pairs);
}

/** Lists each row once for each of its pairs, beside consecutive numbers from its code's `begins`. */
export function listPairs(codes: usize, sizes: usize, begins: usize, left: usize, right: usize, count: i32): void {
  for (let row = 0, at = 0; row < count; row++) {
    const code = integer(codes, row);
    const size = integer(sizes, code);
    // A row with no pair is written too, and then overwritten, which saves a branch that could not be predicted.
    let pair = 0;
    do {
      setInteger(left, at + pair, row);
      setInteger(right, at + pair, integer(begins, code) + pair);
    } while (++pair < size);
    at += size;
  }
}
