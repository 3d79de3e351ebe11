// Tails are found for a batch of rows at a time. The rows are sorted into a list for each method first, so that both
// lanes do useful work and the branches are predictable. A list holds byte offsets.

/** The most rows in a batch. */
export const BATCH = 256;

/** A batch's arguments. */
export const COUNTS = memory.data(8 * BATCH + 16, 16);
export const MEANS = memory.data(8 * BATCH + 16, 16);
export const VARIANCES = memory.data(8 * BATCH + 16, 16);

/** The bytes of a list. */
export const LIST = 4 * BATCH + 16;

/** Appends the rows whose lanes are in the mask to a list, without a branch, and gives its new end. */
export function append(end: usize, first: usize, second: usize, lanes: i32): usize {
  store<usize>(end, first);
  end += (lanes & 1) << 2;
  store<usize>(end, second);
  return end + ((lanes & 2) << 1);
}

/** The row that shares a vector with the one at `place`: the next in its list, or itself if it is the last. */
export function partner(place: usize, end: usize): usize {
  return load<usize>(min(place + 4, end - 4));
}
