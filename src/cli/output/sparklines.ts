import { Column } from '../../data/column.js';
import { columnFrom } from '../../data/column-from.js';
import { isNumeric } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { groupRows } from '../../data/order.js';
import { ranksOf } from '../../data/ranks.js';
import { Table } from '../../data/table.js';
import { take } from '../../data/take.js';

const BARS = '▁▂▃▄▅▆▇█';

/** Values as at most `width` bars, each the mean of its stretch, from the lowest to the highest. A gap is blank. */
export function sparkline(values: Float64Array, width: number): string {
  const count = Math.min(width, values.length);
  const edge = (bar: number): number => Math.floor((bar * values.length) / count);
  const means = Array.from({ length: count }, (_, bar) => {
    const present = values.subarray(edge(bar), edge(bar + 1)).filter(Number.isFinite);
    // Averaging distances from the first value keeps a flat series exactly flat.
    return present[0] + present.reduce((sum, value) => sum + (value - present[0]), 0) / present.length;
  });
  const drawn = means.filter(Number.isFinite);
  const [low, high] = [Math.min(...drawn), Math.max(...drawn)];
  const level = (mean: number): number => (high > low ? (mean - low) / (high - low) : 0.5);
  return means
    .map((mean) => (Number.isFinite(mean) ? BARS[Math.round(level(mean) * (BARS.length - 1))] : ' '))
    .join('');
}

/** For a history in order of id and time, a row for each id: its span, and each formula's course and last value. */
export function summarize(history: Table, formulas: readonly string[], width: number): Table {
  const ids = ranksOf(flatten(history.column('id')));
  const { rows, starts } = groupRows(ids.ranks, ids.distinct.values.length);
  const firsts = starts.subarray(0, -1).map((start) => rows[start]);
  const lasts = starts.subarray(1).map((end) => rows[end - 1]);
  const pick = (name: string, at: Int32Array): Column =>
    new Column(history.column(name).type, [take(flatten(history.column(name)), at)]);
  const columns = new Map([
    ['id', pick('id', firsts)],
    ['from', pick('time', firsts)],
    ['to', pick('time', lasts)],
  ]);
  for (const name of formulas) {
    const column = history.column(name);
    if (!isNumeric(column.type) && column.type.kind !== 'boolean') continue;
    const values = toNumbers(flatten(column));
    const lines = Array.from(firsts, (first, id) => sparkline(values.subarray(first, lasts[id] + 1), width));
    columns.set(columns.has(name) ? `${name} ` : name, columnFrom(name, lines));
    columns.set(formulas.length > 1 ? `last ${name}` : name === 'last' ? 'last last' : 'last', pick(name, lasts));
  }
  return new Table(columns);
}
