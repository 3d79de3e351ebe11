import type { Newest } from './session/query';

/** The column that the table is sorted by. */
export interface Sorting {
  readonly by: 'id' | 'price' | 'change' | 'value' | 'decile';
  readonly descending: boolean;
}

/** The rows whose id contains `filter`, in order. Missing values come last either way. */
export function orderRows(newest: Newest, { by, descending }: Sorting, filter: string): number[] {
  const needle = filter.trim().toLowerCase();
  const rows = [...newest.id.keys()].filter((row) => newest.id[row].toLowerCase().includes(needle));
  // Results come in order of id.
  if (by === 'id') return descending ? rows.reverse() : rows;
  const [keys, sign] = [newest[by], descending ? -1 : 1];
  const missing = (row: number): number => Number(Number.isNaN(keys[row]));
  return rows.sort(
    (a, b) => missing(a) - missing(b) || sign * (keys[a] - keys[b]) || newest.value[b] - newest.value[a],
  );
}
