import type { Column } from '../../../data/column.js';
import { type DataType, FLOAT } from '../../../data/data-type.js';
import { AGGREGATE, RANKING } from '../../../generated/bindings.js';
import { type Bound, derive } from '../../../ops/bound.js';
import type { BoundWindow } from '../../../ops/window/bound-window.js';
import { chosenCells, exactSums, partitionAggregate, windowNumbers } from '../../../ops/window/results.js';
import type { Extent, WindowCall } from '../../../runtime/tasks/window-call.js';
import { bindAggregate, isAggregate } from './aggregates.js';
import type { Call } from './call.js';
import { cellsBeside, converted } from './constants.js';

function windowed(window: BoundWindow, type: DataType, inputs: Bound[], compute: Parameters<typeof derive>[2]): Bound {
  return derive(type, [...inputs, ...window.keys], compute, true);
}

/** A function that chooses among the cells of a column of any type. `extra` is a cell that it may give instead. */
function choosing(window: BoundWindow, input: Bound, callWith: (extra: number) => WindowCall, extra?: Column): Bound {
  return windowed(window, input.type, [input], ([column], batch) =>
    chosenCells(window, batch, callWith, column, extra),
  );
}

function bindShift(call: Call, window: BoundWindow): Bound {
  const [given, fallback] = [call.input(0), call.constant(2) ?? null];
  const offset = call.whole(1) * (call.name === 'lag' ? -1 : 1);
  const extra = fallback === null ? undefined : cellsBeside(given.type, [fallback], `The default of ${call.name}`);
  const input = converted(given, extra?.type ?? given.type, call.name);
  if (call.constant(3) !== true || offset === 0) {
    return choosing(window, input, (fallback) => ({ kind: 'shift', offset, fallback }), extra);
  }
  const extent: Extent =
    offset < 0 ? { unit: 'rows', start: -Infinity, end: -1 } : { unit: 'rows', start: 1, end: Infinity };
  return choosing(
    window,
    input,
    (fallback) => ({ kind: 'pick', extent, n: offset, ignoreNulls: true, fallback }),
    extra,
  );
}

function bindSummary(call: Call, window: BoundWindow, extent: Extent): Bound {
  const summary: WindowCall = { kind: 'summary', name: call.name as keyof typeof AGGREGATE, extent };
  const { type, inputs } = bindAggregate(call);
  return windowed(window, type, [...inputs], ([column], batch) => {
    return (type.kind === 'bigint' ? exactSums : windowNumbers)(window, batch, summary, column);
  });
}

/** An aggregate of a whole partition needs no sort. */
function bindPartitionAggregate(call: Call, window: BoundWindow): Bound {
  const aggregate = bindAggregate(call);
  return windowed(window, aggregate.type, [...aggregate.inputs], (columns, batch) =>
    partitionAggregate(window, batch, aggregate, columns),
  );
}

/** Binds a window function, or an aggregate over a window, with Spark's meaning. */
export function bindWindowFunction(call: Call): Bound {
  const { name } = call;
  const window = call.binder.window;
  if (!window) {
    const remedy = isAggregate(call.node) ? 'Use it in agg, outside other aggregates, or add' : 'Add';
    return call.refuse('BAD_WINDOW', `reads other rows. ${remedy} .over(Window.partitionBy(…).orderBy(…)).`);
  }
  const isOrdered = window.order.length > 0;
  if (!isOrdered && !isAggregate(call.node)) call.refuse('BAD_WINDOW', 'needs a window with orderBy.');
  const extent = window.extent ?? { unit: 'range', start: -Infinity, end: isOrdered ? 0 : Infinity };

  if (name === 'first' || name === 'last' || name === 'nthValue') {
    const n = name === 'nthValue' ? call.whole(1, 1) : name === 'first' ? 1 : -1;
    const ignoreNulls = call.constant(name === 'nthValue' ? 2 : 1) === true;
    return choosing(window, call.input(0), (fallback) => ({ kind: 'pick', extent, n, ignoreNulls, fallback }));
  }
  if (isAggregate(call.node)) {
    if (extent.start === -Infinity && extent.end === Infinity) return bindPartitionAggregate(call, window);
    if (name === 'min' || name === 'max')
      return choosing(window, call.input(0), () => ({ kind: 'summary', name, extent }));
    if (name in AGGREGATE) return bindSummary(call, window, extent);
    return call.refuse(
      'BAD_WINDOW',
      'takes whole partitions. For a moving one, use a formula such as MEDIAN(x, n) or CORR(x, y, n).',
    );
  }
  if (window.extent) call.refuse('BAD_WINDOW', 'goes by position, so its window takes no frame.');
  if (name === 'lag' || name === 'lead') return bindShift(call, window);
  const positional: WindowCall =
    name in RANKING
      ? { kind: 'ranks', name: name as keyof typeof RANKING }
      : { kind: 'buckets', buckets: name === 'ntile' ? call.whole(0, 1) : 2 ** 31 - 1 };
  return windowed(window, FLOAT, [], (_, batch) => windowNumbers(window, batch, positional));
}
