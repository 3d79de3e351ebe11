import { Column } from '../../data/column.js';
import { type Field, isTemporal, type Value } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { countUp } from '../../data/order.js';
import type { Condition } from '../../data/source.js';
import { Table } from '../../data/table.js';
import { take } from '../../data/take.js';
import { toMilliseconds } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import { resolveName } from '../../expr/names.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { cellReader, type StoredCell, wantedBy } from '../rows/cells.js';
import { compareKeys } from '../rows/ids.js';
import { readColumn } from '../rows/read-change.js';

/** For each operator, whether a cell passes, given the sign of its comparison with the value. */
const PASSES = new Map<string, (order: number) => boolean>([
  ['==', (order) => order === 0],
  ['!=', (order) => order !== 0],
  ['<', (order) => order < 0],
  ['<=', (order) => order <= 0],
  ['>', (order) => order > 0],
  ['>=', (order) => order >= 0],
]);

function cellFor(field: Field, value: Value): NonNullable<StoredCell> {
  const cell = field.type.kind === 'integer' && typeof value === 'number' ? value : cellReader(field)(value);
  if (cell !== undefined && cell !== null) return cell;
  throw new QuantframeError('BAD_OPTION', `A condition on ${field.name} takes ${wantedBy(field)}, not ${value}.`);
}

/** A stored time as a condition's value. A Date is rounded down. */
export function valueOfTime({ type }: Field, time: StoredTime): Value {
  return isTemporal(type) ? new Date(toMilliseconds(type, time)) : time;
}

/** A condition with its column's exact name, and its values as the column's own kind. */
export function checkedCondition(condition: Condition, schema: readonly Field[]): Condition {
  const names = schema.map(({ name }) => name);
  const field = schema[names.indexOf(resolveName(String(condition.column), names))];
  const checked = (value: Value): Value => {
    const cell = cellFor(field, value);
    return isTemporal(field.type) ? valueOfTime(field, cell as StoredTime) : typeof value === 'boolean' ? value : cell;
  };
  if (condition.operator === 'in' && Array.isArray(condition.values)) {
    return { ...condition, column: field.name, values: condition.values.map(checked) };
  }
  if ('value' in condition && PASSES.has(condition.operator)) {
    return { ...condition, column: field.name, value: checked(condition.value) };
  }
  const forms = `a value and one of the operators ${[...PASSES.keys()].join(' ')}, or values and the operator in`;
  throw new QuantframeError('BAD_OPTION', `The condition on ${field.name} needs ${forms}.`);
}

/** A condition as a test of its column's cells. */
export function testOf(condition: Condition, field: Field): (cell: StoredCell | undefined) => boolean {
  if (condition.operator === 'in') {
    const cells = new Set<unknown>(condition.values.map((value) => cellReader(field)(value)));
    return (cell) => cells.has(cell);
  }
  // The bounds of a query need not be times that the column can hold exactly.
  const { value } = condition;
  const bound = cellFor(field, value instanceof Date ? fitted(field, value, condition.operator) : value);
  const passes = PASSES.get(condition.operator) as (order: number) => boolean;
  return (cell) => cell !== null && cell !== undefined && passes(compareKeys(cell, bound));
}

/** A bound rounded to the column's unit, in the direction that keeps the same rows. */
function fitted({ type }: Field, date: Date, operator: string): Date {
  const step = toMilliseconds(type, 1) || 1;
  return new Date((operator === '>=' || operator === '<' ? Math.ceil : Math.floor)(date.getTime() / step) * step);
}

/** The rows of a table that pass all conditions. */
export function filterTable(table: Table, conditions: readonly Condition[]): Table {
  if (conditions.length === 0) return table;
  let rows = countUp(table.numRows);
  for (const condition of conditions) {
    const column = table.column(condition.column);
    const field = { name: condition.column, type: column.type };
    const cells = readColumn(field, column);
    const passes = testOf(condition, field);
    rows = rows.filter((row) => passes(cells[row]));
  }
  if (rows.length === table.numRows) return table;
  const taken = (column: Column): Column => new Column(column.type, () => [take(flatten(column), rows)], rows.length);
  return new Table(Array.from(table.columns, ([name, column]) => [name, taken(column)]));
}
