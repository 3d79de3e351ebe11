// A typed array with memory of its own takes ten times as long to make as a view, and a change needs a dozen. So small
// ones are cut from one buffer, as Node's Buffers are. None may reach a user, or be transferred.
const [MOST_BYTES, POOL_BYTES] = [2048, 16_384];

let pool = new ArrayBuffer(POOL_BYTES);
let used = 0;

/** Where some unused bytes begin in the pool, which may be a new one. */
function claim(bytes: number): number {
  if (used + bytes > POOL_BYTES) [pool, used] = [new ArrayBuffer(POOL_BYTES), 0];
  const offset = used;
  used += (bytes + 7) & -8;
  return offset;
}

/** Zeros, or a copy of `values`. */
export function integers(length: number, values?: ArrayLike<number>): Int32Array {
  const offset = 4 * length > MOST_BYTES ? -1 : claim(4 * length);
  const array = offset < 0 ? new Int32Array(length) : new Int32Array(pool, offset, length);
  if (values) array.set(values);
  return array;
}

/** The same for doubles. */
export function doubles(length: number, values?: ArrayLike<number>): Float64Array {
  const offset = 8 * length > MOST_BYTES ? -1 : claim(8 * length);
  const array = offset < 0 ? new Float64Array(length) : new Float64Array(pool, offset, length);
  if (values) array.set(values);
  return array;
}
