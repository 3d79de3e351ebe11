// The DataFrame's aggregates, as state that further rows are added to. Adding rows in any batches gives the same bits.

import { type DataType, FLOAT } from '../../data/data-type.js';
import type { Summary } from '../../expr/column-bodies.js';
import { addMoments } from '../../ops/aggregate/moments.js';
import { localRuntime } from '../../wasm/load.js';
import { runKernel } from '../../wasm/tables.js';
import type { StoredCell } from '../rows/cells.js';
import { compareKeys, type Id } from '../rows/ids.js';
import type { MutableCells } from './cells.js';

/** Rows on their way into bars. */
export interface Grouped {
  /** Each row's bar, as a position in the state. */
  readonly codes: Int32Array;
  /** How long after its bar's start each row is. Unlike a time in nanoseconds, that is exact in a double. */
  readonly elapsed: Float64Array;
}

/** How one aggregate is kept for each bar. */
export interface Fold {
  /** The type of each column of its state. A new bar's cells are missing. */
  readonly state: readonly DataType[];
  add(state: MutableCells[], inputs: MutableCells[], rows: Grouped): void;
  /** Without it, the state's first column is the result. */
  finish?(state: MutableCells[]): MutableCells;
  /** It must be given all rows of a bar at once. */
  readonly whole?: boolean;
}

const isAbsent = (cell: StoredCell): boolean => cell === null || Number.isNaN(cell);

function asNumbers(cells: MutableCells): Float64Array {
  if (cells instanceof Float64Array) return cells;
  return Float64Array.from(cells, (cell) => (cell === null ? Number.NaN : typeof cell === 'string' ? 0 : Number(cell)));
}

function addTotals([sums, counts]: MutableCells[], [values]: MutableCells[], { codes }: Grouped): void {
  for (let bar = 0; bar < counts.length; bar++) if (!counts[bar]) sums[bar] = counts[bar] = 0;
  const updates = [counts, sums] as Float64Array[];
  runKernel('addPresent', { reads: [asNumbers(values), codes], updates }, codes.length);
  for (let bar = 0; bar < counts.length; bar++) if (!counts[bar]) sums[bar] = Number.NaN;
}

/** A sum that has left the range of 64 bits is missing from then on. */
function addBigints([sums, counts]: MutableCells[], [values]: MutableCells[], { codes }: Grouped): void {
  for (const [row, bar] of codes.entries()) {
    const before = counts[bar] ? sums[bar] : 0n;
    if (values[row] === null || before === null) continue;
    const sum = (before as bigint) + (values[row] as bigint);
    sums[bar] = BigInt.asIntN(64, sum) === sum ? sum : null;
    counts[bar] = 1;
  }
}

function extreme(type: DataType, sign: number): Fold['add'] {
  if (type.kind === 'float') {
    return (updates, [values], { codes }) =>
      runKernel(
        'keepExtremes',
        { reads: [values as Float64Array, codes], updates: updates as Float64Array[] },
        codes.length,
        sign,
      );
  }
  return ([best], [values], { codes }) => {
    for (const [row, bar] of codes.entries()) {
      const [cell, old] = [values[row], best[bar]];
      if (cell !== null && (old === null || sign * compareKeys(cell, old) < 0)) best[bar] = cell;
    }
  };
}

/** Of rows with equal times, the one that came first is first. */
function end(isLast: boolean, ignoreNulls: boolean): Fold['add'] {
  return ([chosen, times], [values], { codes, elapsed }) => {
    for (let row = 0; row < codes.length; row++) {
      const bar = codes[row];
      const time = times[bar] as number;
      if (isLast ? elapsed[row] < time : elapsed[row] >= time) continue;
      if (ignoreNulls && isAbsent(values[row])) continue;
      chosen[bar] = values[row];
      times[bar] = elapsed[row];
    }
  };
}

/** Of rows with equal keys, the earliest counts. */
function extremeBy(sign: number): Fold['add'] {
  return ([chosen, best, times], [values, keys], { codes, elapsed }) => {
    for (const [row, bar] of codes.entries()) {
      if (isAbsent(keys[row])) continue;
      const order = isAbsent(best[bar]) ? -1 : sign * compareKeys(keys[row] as Id, best[bar] as Id);
      if (order > 0 || (order === 0 && elapsed[row] >= (times[bar] as number))) continue;
      chosen[bar] = values[row];
      best[bar] = keys[row];
      times[bar] = elapsed[row];
    }
  };
}

/** The commonest value, and the least of several. */
function mode(values: StoredCell[]): StoredCell | undefined {
  const counts = new Map<Id, number>();
  for (const value of values as Id[]) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || compareKeys(a, b))[0]?.[0];
}

function ofAllValues(summarise: (values: StoredCell[]) => StoredCell | undefined, type = FLOAT): Fold {
  const add: Fold['add'] = ([results], [values], { codes }) => {
    const groups = Array.from(results, (): StoredCell[] => []);
    for (const [row, bar] of codes.entries()) if (!isAbsent(values[row])) groups[bar].push(values[row]);
    for (const [bar, group] of groups.entries()) results[bar] = summarise(group) ?? results[bar];
  };
  return { state: [type], add, whole: true };
}

function quantile(values: StoredCell[], fraction: number): number {
  if (values.length === 0) return Number.NaN;
  const sorted = Float64Array.from(values, Number).sort();
  const place = fraction * (sorted.length - 1);
  return localRuntime().kernel('interpolate')(sorted[Math.floor(place)], sorted[Math.ceil(place)], place % 1);
}

/** The fold of an aggregate whose inputs have these types. */
export function foldOf(summary: Summary, [type, keyType]: readonly DataType[]): Fold {
  switch (summary.kind) {
    case 'count':
      return {
        state: [FLOAT],
        add: ([counts], ...rest) => addTotals([new Float64Array(counts.length), counts], ...rest),
      };
    case 'sum':
      return type.kind === 'bigint'
        ? { state: [type, FLOAT], add: addBigints }
        : { state: [FLOAT, FLOAT], add: addTotals };
    case 'totals':
      return {
        state: [FLOAT, FLOAT],
        add: addTotals,
        finish: ([sums, counts]) => asNumbers(counts).map((count, bar) => summary.finish(count, sums[bar] as number)),
      };
    case 'comoments':
      return {
        state: new Array(6).fill(FLOAT),
        add(state, [x, y = x], { codes }) {
          for (let bar = 0; bar < state[0].length; bar++) if (!state[0][bar]) for (const cells of state) cells[bar] = 0;
          addMoments(state as Float64Array[], codes, asNumbers(x), asNumbers(y));
        },
        finish(state) {
          const [counts, xy, xx, yy] = state.map(asNumbers);
          return counts.map((count, bar) => summary.finish(count, xy[bar], xx[bar], yy[bar]));
        },
      };
    case 'extreme':
      return { state: [type], add: extreme(type, summary.end === 'least' ? 1 : -1) };
    case 'extremeBy':
      return { state: [type, keyType, FLOAT], add: extremeBy(summary.end === 'least' ? 1 : -1) };
    case 'mode':
      return ofAllValues(mode, type);
    case 'end':
      return { state: [type, FLOAT], add: end(summary.end === 'last', summary.ignoreNulls) };
    case 'quantile':
      return ofAllValues((values) => quantile(values, summary.fraction));
    case 'distinct':
      return ofAllValues((values) => new Set(values).size);
  }
}
