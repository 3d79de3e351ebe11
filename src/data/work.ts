/** A computation that pauses often, so that whoever drives it can let other events in. */
export type Work<T> = Generator<void, T, void>;

/** The rows of a slice. Arrays this long stay in cache, and cost far less to allocate than large ones. */
export const SLICE_ROWS = 1 << 15;

/** Work that only copies a table's rows repays the workers' start from about this many. */
export const WORKERS_ROWS = 1 << 22;

/** The sizes of the slices of so many rows. */
export function sliceSizes(rows: number): number[] {
  const sizes: number[] = [];
  for (let left = rows; left > 0; left -= SLICE_ROWS) sizes.push(Math.min(left, SLICE_ROWS));
  return sizes;
}

/**
 * Visits `rows` rows a slice at a time, and pauses between slices. It stops early if `visit` returns true. A visit that
 * copies a table of `entries` entries gets longer slices, so that the copies stay a small part of the work.
 */
export function* inSlices(rows: number, visit: (from: number, to: number) => unknown, entries = 0): Work<void> {
  const size = Math.max(SLICE_ROWS, 2 * entries);
  for (let from = 0; from < rows; from += size) {
    if (from > 0) yield;
    if (visit(from, Math.min(from + size, rows)) === true) return;
  }
}

/** Runs work to its end without a pause. */
export function finish<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Work whose result is at hand. */
// biome-ignore lint/correctness/useYield: there is nothing to pause for.
export function* ready<T>(result: T): Work<T> {
  return result;
}
