/** Rows arranged by a key. */
export interface Grouping {
  /** Row numbers, by ascending key, and otherwise in their former order. */
  readonly rows: Int32Array;
  /** Where each key's rows begin in `rows`, and then where the last ones end. */
  readonly starts: Int32Array;
}

/** A stable counting sort by keys from 0 up to `count`. It sorts `within` if given, or else every row. */
export function groupRows(keys: Int32Array, count: number, within?: Int32Array): Grouping {
  const length = within?.length ?? keys.length;
  const starts = new Int32Array(count + 1);
  const ordered = within ? within.map((row) => keys[row]) : keys;
  for (let i = 0; i < length; i++) starts[ordered[i] + 1]++;
  for (let key = 0; key < count; key++) starts[key + 1] += starts[key];
  const next = starts.slice();
  const rows = new Int32Array(length);
  for (let i = 0; i < length; i++) rows[next[ordered[i]]++] = within ? within[i] : i;
  return { rows, starts };
}
