import type { Slot } from './tasks/job.js';

// Memory that is new to the process costs several times as much to fill as memory that has been used. So the arrays
// that carry values between stages are reused by the next query, if it comes soon.
const KEEP_MS = 2000;
const MOST_BYTES = 2 ** 30;
const LEAST_LENGTH = 1024;

const spare = new Map<number, Float64Array[]>();
let bytes = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

/** A slot for at least `rows` values, whose contents are arbitrary. */
export function borrowSlot(rows: number): Slot {
  // Lengths are rounded up to one of sixteen for each power of two, so that a panel can grow and still reuse them.
  const step = rows < LEAST_LENGTH ? 1 : 2 ** (27 - Math.clz32(rows));
  const length = Math.ceil(rows / step) * step;
  const values = spare.get(length)?.pop();
  bytes -= values?.byteLength ?? 0;
  return { length, values };
}

/** Takes back borrowed slots that no task is using. */
export function returnSlots(slots: readonly Slot[]): void {
  const useful = slots.filter(({ length }) => length >= LEAST_LENGTH);
  if (useful.length === 0) return;
  for (const { length, values } of useful) {
    if (!values || bytes + values.byteLength > MOST_BYTES) continue;
    if (!spare.has(length)) spare.set(length, []);
    spare.get(length)?.push(values as Float64Array);
    bytes += values.byteLength;
  }
  clearTimeout(timer);
  timer = setTimeout(() => {
    spare.clear();
    bytes = 0;
  }, KEEP_MS);
  timer.unref?.();
}
