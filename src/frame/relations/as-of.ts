import { isMissing } from '../../column/chunk.js';
import type { Column } from '../../column/column.js';
import { isNumeric, isTemporal, typeName } from '../../column/data-type.js';
import { flatten } from '../../column/flatten.js';
import { sortEncoders } from '../../column/sort-keys.js';
import { Table } from '../../column/table.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { WindowCall } from '../../exec/tasks/window-task.js';
import type { Action } from '../action.js';
import { toRows } from '../algorithms/carrier.js';
import { concat, repeat, takeRows } from '../algorithms/columns.js';
import { encodeAll, floatColumn } from '../algorithms/pieces.js';
import { arrangeBy, runWindow } from '../algorithms/run-window.js';
import { distanceIn } from '../time/duration.js';
import { addedFields, type JoinOn, joinKeys, keyColumns } from './join-keys.js';
import { blocking, Reader } from './reader.js';
import { merged, namesOf, passedOn, type Relation } from './relation.js';

/** The options of `joinAsOf`. */
export interface AsOfOptions<On = JoinOn> {
  /** The column of times or numbers, or `{ left: 'right' }` if its names differ. */
  readonly on: On;
  /** Columns that must be equal too. */
  readonly by?: On;
  /** The greatest distance that still matches: text such as `'5s'` for times, or a number. */
  readonly tolerance?: string | number;
  /** Where to look: at or before the row's time, which is the default, at or after it, or both ways. */
  readonly direction?: 'backward' | 'forward' | 'nearest';
  /** What is added to the name of a right column that the left has too. The default is `_right`. */
  readonly suffix?: string;
}

const DESCENDING = new Map([
  ['backward', [false]],
  ['forward', [true]],
  ['nearest', [false, true]],
]);
const LATEST: WindowCall = {
  kind: 'pick',
  extent: { unit: 'rows', start: -Infinity, end: 0 },
  n: -1,
  ignoreNulls: true,
  fallback: Number.NaN,
};

/** The right's row numbers, missing where a key is. */
function candidates(keys: readonly Column[]): Column {
  const rows = new Float64Array(keys[0].length).map((_, row) => row);
  for (const chunk of keys.map(flatten)) {
    for (let row = 0; row < rows.length; row++) if (isMissing(chunk, row)) rows[row] = Number.NaN;
  }
  return floatColumn([rows]);
}

/** Keeps each match that is nearer than the best so far. `times` are the right's and then the left's. */
function keepNearer(
  found: Int32Array,
  [near, rest]: Float64Array[],
  best: Int32Array,
  gaps: Float64Array,
  tolerance: number,
) {
  for (let row = 0, at = near.length - found.length; row < found.length; row++, at++) {
    const match = found[row];
    if (match < 0) continue;
    const gap = Math.abs((near[at] === near[match] ? 0 : near[at] - near[match]) + (rest ? rest[at] - rest[match] : 0));
    if (gap > tolerance || (best[row] >= 0 && gap >= gaps[row])) continue;
    best[row] = match;
    gaps[row] = gap;
  }
}

/** Both sides go into one window, the right's rows first, where each row on the left takes the last one before it. */
async function nearestRows(left: Column[], right: Column[], ways: boolean[], tolerance: number, action: Action) {
  const [time, ...groups] = right.map((column, i) => concat(column, left[i]));
  const values = concat(candidates(right), repeat(floatColumn([Float64Array.of(Number.NaN)]), left[0].length));
  const times: Float64Array[] = [];
  for (const encode of sortEncoders(time.chunks)) times.push(await action.run(encodeAll(time, encode)));
  const [best, gaps] = [new Int32Array(left[0].length).fill(-1), new Float64Array(left[0].length)];
  for (const descending of ways) {
    const arrangement = await arrangeBy(groups, [{ column: time, descending, nullsFirst: true }], time.length, action);
    const found = floatColumn(await runWindow(arrangement, LATEST, values, action)).slice(right[0].length);
    keepNearer(toRows(flatten(found).values as Float64Array), times, best, gaps, tolerance);
  }
  return best;
}

/** Each row on the left, with the row on the right that is nearest in time. Neither side need be sorted. */
export function joinAsOf(left: Relation, right: Relation, options: AsOfOptions): Relation {
  checkOptions('joinAsOf', options, ['on', 'by', 'tolerance', 'direction', 'suffix']);
  const { on, by = [], direction = 'backward', suffix = '_right' } = options;
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_OPTION', `joinAsOf needs ${problem}.`);
  };
  const [time = refuse('the name of a time column as on'), another] = joinKeys(left, right, on);
  if (another) refuse('one column as on. Give the others as by');
  if (!isNumeric(time.type) && !isTemporal(time.type))
    refuse(`times or numbers, but ${time.left} is ${typeName(time.type)}`);
  const ways =
    DESCENDING.get(direction) ?? refuse(`a direction of 'backward', 'forward' or 'nearest', not ${direction}`);
  const tolerance = distanceIn(time.type, options.tolerance ?? Infinity, 'A tolerance');
  if (tolerance < 0) refuse('a tolerance that is not negative');
  const keys = [time, ...joinKeys(left, right, by)];
  const [added, leftNames] = [addedFields(left, right, keys, suffix), new Set(namesOf(left))];
  return {
    schema: [...left.schema, ...added.map(({ name, type }) => ({ name, type }))],
    numRows: left.numRows,
    plan(need) {
      const wanted = added.filter(({ name }) => need.columns.includes(name));
      if (wanted.length === 0) return left.plan(need);
      const columns = merged(
        need.columns.filter((name) => leftNames.has(name)),
        keys.map((key) => key.left),
      );
      const readers = [
        new Reader(left, { columns, conditions: passedOn(need, (name) => leftNames.has(name) && name) }),
        new Reader(right, {
          columns: merged(
            wanted.map(({ source }) => source),
            keys.map((key) => key.right),
          ),
        }),
      ];
      return blocking(
        need,
        () => `Join as of ${time.left} (${direction})`,
        readers,
        async (action) => {
          const [table, other] = [
            await readers[0].all(action, 'An as-of join'),
            await readers[1].all(action, 'An as-of join'),
          ];
          const [these, those] = [
            await action.run(keyColumns(table, keys, 'left')),
            await action.run(keyColumns(other, keys, 'right')),
          ];
          const rows = await nearestRows(these, those, ways, tolerance, action);
          const result = new Map(table.columns);
          for (const { name, source } of wanted)
            result.set(name, await action.run(takeRows(other.column(source), [rows], false)));
          return new Table(result, table.numRows);
        },
      );
    },
  };
}
