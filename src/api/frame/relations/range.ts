import { Column } from '../../../data/column.js';
import { FLOAT, INTEGER } from '../../../data/data-type.js';
import type { Condition } from '../../../data/source.js';
import { Table } from '../../../data/table.js';
import { SLICE_ROWS } from '../../../data/work.js';
import { QuantframeError } from '../../../errors/error.js';
import type { Relation } from '../../../ops/relation.js';
import { planScan } from './scan.js';

/** The least and greatest ids that can meet the conditions. */
function boundsOf(conditions: readonly Condition[]): [low: number, high: number] {
  let [low, high] = [-Infinity, Infinity];
  for (const condition of conditions) {
    const { operator } = condition;
    const values = (operator === 'in' ? condition.values : [condition.value]).map(Number);
    if (operator === '!=') continue;
    if (operator[0] !== '<')
      low = Math.max(
        low,
        values.reduce((a, b) => Math.min(a, b), Infinity),
      );
    if (operator[0] !== '>')
      high = Math.min(
        high,
        values.reduce((a, b) => Math.max(a, b), -Infinity),
      );
  }
  return [low, high];
}

/** The numbers from `start` up to but not including `end`, in a column named `id`. They are made as they are read. */
export function range(start: number, end: number, step: number): Relation {
  const isExact = [start, end, step, end - start].every(
    (value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 53,
  );
  if (!isExact || step === 0) {
    const rule = 'A range takes whole numbers, up to 2^53 in size and apart, and a step that is not 0';
    throw new QuantframeError('BAD_ARGUMENT', `${rule}, but got ${start}, ${end} and ${step}.`);
  }
  const numRows = Math.max(0, Math.ceil((end - start) / step));
  const type = Math.max(Math.abs(start), Math.abs(end)) < 2 ** 31 ? INTEGER : FLOAT;
  const schema = [{ name: 'id', type }];
  const ids = (first: number, rows: number): Column => {
    const values = type === INTEGER ? new Int32Array(rows) : new Float64Array(rows);
    for (let row = 0; row < rows; row++) values[row] = start + (first + row) * step;
    return new Column(type, [{ values }]);
  };
  return {
    schema,
    numRows,
    plan(pushdown) {
      const [a, b] = boundsOf(pushdown.conditions ?? []).map((id) => (id - start) / step);
      const first = Math.max(0, Math.floor(step > 0 ? a : b) - 1);
      const rows = Math.max(0, Math.min(numRows, Math.ceil(step > 0 ? b : a) + 2) - first);
      const read = (partition: number): Table => {
        const size = Math.min(SLICE_ROWS, rows - partition * SLICE_ROWS);
        return new Table(
          pushdown.columns.map((name) => [name, ids(first + partition * SLICE_ROWS, size)]),
          size,
        );
      };
      return planScan({ schema, partitions: Math.ceil(rows / SLICE_ROWS), read }, pushdown, 'a range');
    },
  };
}
