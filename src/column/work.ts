/** A computation that pauses often, so that whoever drives it can let other events in. */
export type Work<T> = Generator<void, T, void>;

/** The rows of a slice. Arrays this long stay in cache, and cost far less to allocate than large ones. */
export const SLICE_ROWS = 1 << 15;

/** Visits `rows` rows a slice at a time, and pauses between slices. It stops early if `visit` returns true. */
export function* inSlices(rows: number, visit: (from: number, to: number) => unknown): Work<void> {
  for (let from = 0; from < rows; from += SLICE_ROWS) {
    if (from > 0) yield;
    if (visit(from, Math.min(from + SLICE_ROWS, rows)) === true) return;
  }
}

/** Runs work to its end without a pause. */
export function finish<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
