// Timing and sampling that run unchanged in Node and on a page.

/** The mean time of `work` over at least 2 ms, since a page's clock ticks only every 0.1 ms. */
async function sample(work) {
  const start = performance.now();
  let calls = 0;
  do await work();
  while (++calls && performance.now() - start < 2);
  return (performance.now() - start) / calls;
}

/** Warm samples are taken for `warmMs`, and until there are this many or they have taken PATIENCE_MS. */
const [SAMPLES, PATIENCE_MS] = [6, 200];

/**
 * Milliseconds for the first call, and for the best warm sample: there are too many cells for medians. `begin` is the
 * first call, if that differs from the others. With no `warmMs`, there are no others.
 */
export async function measure({ work, begin = work }, warmMs) {
  const start = performance.now();
  const result = await begin();
  const first = performance.now() - start;
  const times = [];
  const spent = () => performance.now() - start - first;
  const wanted = () => spent() < (times.length < SAMPLES ? Math.max(warmMs, PATIENCE_MS) : warmMs);
  while (warmMs && wanted()) times.push(await sample(work));
  return { first, ms: warmMs ? Math.min(...times) : first, result };
}

/** A cell of any type as a number to compare. */
export const numberOf = (cell) =>
  typeof cell === 'string'
    ? [...cell].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) % 1e6, 0)
    : Number(cell ?? Number.NaN);

/** The positions at which answers are compared: all over the rows, and densest in the first series. */
export const checkedRows = (rows) =>
  Array.from({ length: rows && 400 }, (_, i) => Math.floor((i / 399) ** 3 * (rows - 1)));

/** The checked cells of a Column. */
export const checkedCells = (column) => checkedRows(column.length).map((row) => numberOf(column.get(row)));

/** The time of a plain copy of one column into memory that is already there, on one thread. */
export async function copyTime(column) {
  const target = column.slice();
  return (await measure({ work: () => target.set(column) }, 50)).ms;
}
