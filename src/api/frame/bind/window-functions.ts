import { cellsBeside } from '../../../data/cells/constants.js';
import type { Column } from '../../../data/column.js';
import { type DataType, FLOAT } from '../../../data/data-type.js';
import type { ColumnBody, Positional } from '../../../expr/column-bodies.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { AGGREGATE } from '../../../generated/bindings.js';
import type { Aggregate } from '../../../ops/aggregate/aggregate.js';
import { type Bound, converted, derive } from '../../../ops/bound.js';
import type { BoundWindow } from '../../../ops/window/bound-window.js';
import { chosenCells, exactSums, partitionAggregate, windowNumbers } from '../../../ops/window/results.js';
import type { Extent, WindowCall } from '../../../runtime/tasks/window-call.js';
import type { BoundCall } from './context.js';

function refuse({ declaration }: BoundCall, problem: string): never {
  throw new FormulaError('BAD_WINDOW', `${declaration.name} ${problem}`);
}

/** A call of an aggregate, as the table operations take it. */
export function aggregateOf({ declaration: { result, body }, inputs, types: [type], constants }: BoundCall): Aggregate {
  const keepsType = result === 'cell' || (result === 'sum' && type.kind === 'bigint');
  const summary = (body as ColumnBody & { kind: 'aggregate' }).summary(constants);
  return { summary, type: keepsType ? type : FLOAT, inputs };
}

function windowed(
  window: BoundWindow,
  type: DataType,
  inputs: readonly Bound[],
  compute: Parameters<typeof derive>[2],
): Bound {
  return derive(type, [...inputs, ...window.keys], compute, true);
}

/** The window's frame or, as in SQL, the rows up to this one's last peer. Without an order, all rows are peers. */
function extentOf({ extent, order }: BoundWindow): Extent {
  return extent ?? { unit: 'range', start: -Infinity, end: order.length > 0 ? 0 : Infinity };
}

/** A function that chooses among the cells of a column of any type. `extra` is a cell that it may give instead. */
function choosing(window: BoundWindow, input: Bound, callWith: (extra: number) => WindowCall, extra?: Column): Bound {
  return windowed(window, input.type, [input], ([column], batch) =>
    chosenCells(window, batch, callWith, column, extra),
  );
}

function bindShift(call: BoundCall, window: BoundWindow, shift: Positional & { kind: 'shift' }): Bound {
  const { name } = call.declaration;
  const { offset, ignoreNulls } = shift;
  const [given] = call.inputs;
  const extra =
    shift.fallback === null ? undefined : cellsBeside(given.type, [shift.fallback], `The default of ${name}`);
  const extent: Extent =
    offset < 0 ? { unit: 'rows', start: -Infinity, end: -1 } : { unit: 'rows', start: 1, end: Infinity };
  const callWith = (fallback: number): WindowCall =>
    ignoreNulls && offset !== 0
      ? { kind: 'pick', extent, n: offset, ignoreNulls, fallback }
      : { kind: 'shift', offset, fallback };
  return choosing(window, converted(given, extra?.type ?? given.type, name), callWith, extra);
}

function bindPosition(call: BoundCall, window: BoundWindow, position: Positional): Bound {
  if (position.kind === 'pick') {
    return choosing(window, call.inputs[0], (fallback) => ({ ...position, extent: extentOf(window), fallback }));
  }
  if (window.extent) refuse(call, 'goes by position, so its window takes no frame.');
  if (position.kind === 'shift') return bindShift(call, window, position);
  return windowed(window, FLOAT, [], (_, batch) => windowNumbers(window, batch, position));
}

function bindAggregate(call: BoundCall, window: BoundWindow): Bound {
  const aggregate = aggregateOf(call);
  const { summary, type, inputs } = aggregate;
  if (summary.kind === 'end') {
    const n = summary.end === 'first' ? 1 : -1;
    return bindPosition(call, window, { kind: 'pick', n, ignoreNulls: summary.ignoreNulls });
  }
  const extent = extentOf(window);
  // An aggregate of a whole partition needs no sort.
  if (extent.start === -Infinity && extent.end === Infinity) {
    return windowed(window, type, inputs, (columns, batch) => partitionAggregate(window, batch, aggregate, columns));
  }
  const name = (summary.kind === 'quantile' ? 'percentile' : call.declaration.name) as keyof typeof AGGREGATE;
  if (!(name in AGGREGATE)) refuse(call, 'takes whole partitions, so its window has no order and no frame.');
  const moving: WindowCall = { kind: 'summary', name, extent, fraction: 'fraction' in summary ? summary.fraction : 0 };
  if (summary.kind === 'extreme') return choosing(window, inputs[0], () => moving);
  return windowed(window, type, inputs, (columns, batch) =>
    type.kind === 'bigint'
      ? exactSums(window, batch, moving, columns[0])
      : windowNumbers(window, batch, moving, columns.slice(0, inputs.length)),
  );
}

/** Binds a window function, or an aggregate over a window, with Spark's meaning. */
export function bindOverWindow(call: BoundCall, window: BoundWindow | undefined): Bound {
  const { body } = call.declaration;
  if (!window) {
    const remedy = body.kind === 'aggregate' ? 'Use it in agg, outside other aggregates, or add' : 'Add';
    refuse(call, `reads other rows. ${remedy} .over(Window.partitionBy(…).orderBy(…)).`);
  }
  if (body.kind !== 'window') return bindAggregate(call, window);
  if (window.order.length === 0) refuse(call, 'needs a window with orderBy.');
  return bindPosition(call, window, body.position(call.constants));
}
