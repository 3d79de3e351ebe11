import type { Column } from '../../column/column.js';
import { type DataType, FLOAT } from '../../column/data-type.js';
import { toNumbers } from '../../column/numbers.js';
import { type Extent, RANKINGS, SUMMARIES, type WindowCall } from '../../exec/tasks/window-task.js';
import { bindAggregate, isAggregate } from '../aggregates/aggregate.js';
import { carrierOf } from '../algorithms/carrier.js';
import { concat, takeRows } from '../algorithms/columns.js';
import { groupCodes } from '../algorithms/group-codes.js';
import { joinLimbs, splitLimbs } from '../algorithms/limbs.js';
import { floatColumn } from '../algorithms/pieces.js';
import { runWindow } from '../algorithms/run-window.js';
import { type Batch, type Bound, derive } from './bound.js';
import type { Call } from './call.js';
import { cellsBeside, converted } from './constants.js';
import { arrangementOf, type BoundWindow, keysOf } from './window.js';

async function run(window: BoundWindow, batch: Batch, call: WindowCall, values?: Column): Promise<Float64Array[]> {
  return runWindow(await arrangementOf(window, batch), call, values, batch.action);
}

function windowed(window: BoundWindow, type: DataType, inputs: Bound[], compute: Parameters<typeof derive>[2]): Bound {
  return derive(type, [...inputs, ...window.keys], compute, true);
}

/** A function that chooses among the cells of a column of any type. `extra` is a cell that it may give instead. */
function choosing(window: BoundWindow, input: Bound, callWith: (extra: number) => WindowCall, extra?: Column): Bound {
  return windowed(window, input.type, [input], async ([column], batch) => {
    const { numbers, restore } = carrierOf(extra ? concat(column, extra) : column, callWith(0).kind === 'summary');
    const [standIn] = extra ? numbers.slice(-1).chunks.map(toNumbers)[0] : [Number.NaN];
    return batch.action.run(restore(await run(window, batch, callWith(standIn), numbers.slice(0, column.length))));
  });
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
  const summary: WindowCall = { kind: 'summary', name: call.name, extent };
  const { type, inputs } = bindAggregate(call);
  return windowed(window, type, [...inputs], async ([column], batch) => {
    if (type.kind !== 'bigint') return floatColumn(await run(window, batch, summary, column));
    const sums: Column[] = [];
    for (const limb of await batch.action.run(splitLimbs(column)))
      sums.push(floatColumn(await run(window, batch, summary, limb)));
    return batch.action.run(joinLimbs(sums));
  });
}

/** An aggregate of a whole partition needs no sort. */
function bindPartitionAggregate(call: Call, window: BoundWindow): Bound {
  const { type, inputs, reduce, finish } = bindAggregate(call);
  return windowed(window, type, [...inputs], async (columns, batch) => {
    const { action, table } = batch;
    const coded = await groupCodes((await keysOf(window, batch)).groups, table.numRows, action);
    const results = await action.run(finish(await reduce(columns.slice(0, inputs.length), coded, action)));
    return action.run(takeRows(results, [coded.codes]));
  });
}

/** Binds a window function, or an aggregate over a window, with Spark's meaning. */
export function bindWindowFunction(call: Call): Bound {
  const { name } = call;
  const window = call.binder.window;
  if (!window) {
    const remedy = isAggregate(call.node) ? 'Use it in agg, or add' : 'Add';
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
    if (SUMMARIES.includes(name)) return bindSummary(call, window, extent);
    return call.refuse(
      'BAD_WINDOW',
      'takes whole partitions. For a moving one, use a formula such as MEDIAN(x, n) or CORR(x, y, n).',
    );
  }
  if (window.extent) call.refuse('BAD_WINDOW', 'goes by position, so its window takes no frame.');
  if (name === 'lag' || name === 'lead') return bindShift(call, window);
  const positional: WindowCall = RANKINGS.includes(name)
    ? { kind: 'ranks', name }
    : { kind: 'buckets', buckets: name === 'ntile' ? call.whole(0, 1) : 2 ** 31 - 1 };
  return windowed(window, FLOAT, [], async (_, batch) => floatColumn(await run(window, batch, positional)));
}
