import type { View } from './session/worker';

/** The headings of the table's columns. */
export const HEADINGS = { id: 'Id', price: 'Price', change: 'Change', value: 'Value', decile: 'Decile' };

/** The column that the table is sorted by. */
export interface Sorting {
  readonly by: keyof typeof HEADINGS;
  readonly descending: boolean;
}

/** The sorting that an address holds: a column, after a minus if it descends. */
export function sortingOf(text: string): Sorting {
  const by = text.replace(/^-/, '');
  return { by: Object.hasOwn(HEADINGS, by) ? (by as Sorting['by']) : 'value', descending: text !== by };
}

/** The rows whose id contains `filter`, and that pass if the formula is a condition, in order. Missing values come last either way. */
export function orderRows({ newest, kind }: View, { by, descending }: Sorting, filter: string): number[] {
  const needle = filter.trim().toLowerCase();
  const passes = (row: number): boolean => kind !== 'condition' || newest.value[row] === 1;
  const rows = [...newest.id.keys()].filter((row) => passes(row) && newest.id[row].toLowerCase().includes(needle));
  // Results come in order of id.
  if (by === 'id') return descending ? rows.reverse() : rows;
  const keys = by === 'value' && kind === 'text' ? newest.text : newest[by];
  const missing = (row: number): number => Number(keys[row] === null || Number.isNaN(keys[row]));
  const compare = (a: number | string | null, b: number | string | null): number =>
    typeof a === 'string' ? a.localeCompare(String(b)) : Number(a) - Number(b);
  return rows.sort(
    (a, b) =>
      missing(a) - missing(b) ||
      (descending ? -1 : 1) * compare(keys[a], keys[b]) ||
      newest.value[b] - newest.value[a] ||
      0,
  );
}
