import { type Chunk, sliceChunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { type Field, isTemporal, typeName } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { cellTexts } from '../data/format.js';
import { keySlices } from '../data/key-slices.js';
import { countUp, groupRows } from '../data/order.js';
import { originOf } from '../data/origins.js';
import { ranksOf } from '../data/ranks.js';
import type { Table } from '../data/table.js';
import { take, takeFloats, takeIntegers } from '../data/take.js';
import { parseTimes } from '../data/time/parse-column.js';
import { finish, type Work } from '../data/work.js';
import { QuantframeError } from '../errors/error.js';
import type { Panel } from '../runtime/panel/panel.js';
import { runKernel } from '../wasm/tables.js';
import { timeIndexesOf } from './panel/calendar.js';
import { Placement, type SeriesGroup } from './panel/placement.js';

/** The names of the id and time columns. */
interface Keys {
  readonly id: string;
  readonly time: string;
}

function checkKeyType(role: keyof Keys, name: string, { type }: Column): void {
  if (type.kind !== 'boolean' && !(role === 'id' && isTemporal(type))) return;
  throw new QuantframeError('BAD_KEY', `The ${role} column ${name} cannot be of type ${typeName(type)}.`);
}

function missingKey(role: keyof Keys, name: string, row: number): QuantframeError {
  return new QuantframeError('BAD_KEY', `The ${role} column ${name} has no value at index ${row}.`);
}

function duplicateRow(table: Table, keys: Keys, times: Column, pair: readonly number[]): QuantframeError {
  const [id, time] = [table.column(keys.id), times].map((key) => cellTexts(key.slice(pair[0], pair[0] + 1))[0]);
  const origin = originOf(table.column(keys.time));
  const places = origin
    ? `in ${[...new Set(pair.map(origin.placeOf))].join(' and in ')}`
    : `at indexes ${pair.join(' and ')}`;
  const problem = `Two rows have ${keys.id} ${id} and ${keys.time} ${time}, ${places}.`;
  return new QuantframeError('DUPLICATE_ROW', origin?.remedy ? `${problem} ${origin.remedy}` : problem);
}

/** The first row whose time is not after that of the one before it in its series, or -1. */
function firstOutOfOrder(timeIndexes: Int32Array, { starts, counts }: SeriesGroup): number {
  return runKernel('firstOutOfOrder', { reads: [timeIndexes, starts, counts] }, starts.length);
}

/** The rows of an id partition in order of series and then time. */
function orderByTime(timeIndexes: Int32Array, { starts, counts, rows }: SeriesGroup, calendar: Chunk): Int32Array {
  const series = new Int32Array(rows);
  for (let i = 0; i < starts.length; i++) series.fill(i, starts[i], starts[i] + counts[i]);
  // A calendar of ticks may be far longer than the partition.
  const times =
    calendar.values.length > rows ? ranksOf({ values: timeIndexes }) : { ranks: timeIndexes, distinct: calendar };
  const byTime = groupRows(times.ranks, times.distinct.values.length).rows;
  return takeIntegers(byTime, groupRows(takeIntegers(series, byTime), starts.length).rows);
}

/** The error that a column throws when it is used, if it could not be read. */
function problemOf(column: Column): QuantframeError | undefined {
  try {
    void column.chunks;
  } catch (error) {
    if (error instanceof QuantframeError) return error;
    throw error;
  }
}

/** The keys that have rows, with a dictionary of no others. */
function usedKeys(keys: Chunk, groups: readonly SeriesGroup[]): Chunk {
  const { dictionary } = keys;
  const used = groups.reduce((sum, group) => sum + group.keys.length, 0);
  if (!dictionary || used === dictionary.length) return keys;
  return {
    values: countUp(used),
    dictionary: groups.flatMap((group) => Array.from(group.keys, (key) => dictionary[key])),
  };
}

/**
 * A panel with a sorted copy of a table's rows, which may be in any order. One that `borrows` shares the columns of a
 * table that is in order, and so keeps all of that alive.
 */
export function* sortedPanel(table: Table, keys: Keys, { borrows = false } = {}): Work<Panel> {
  const [idColumn, given] = [table.column(keys.id), table.column(keys.time)];
  const timeColumn = given.type.kind === 'string' ? parseTimes(keys.time, given) : given;
  checkKeyType('id', keys.id, idColumn);
  checkKeyType('time', keys.time, timeColumn);
  const ids = keySlices(idColumn);
  if (ids.firstMissing >= 0) throw missingKey('id', keys.id, ids.firstMissing);
  const placement = yield* Placement.of(ids, table.numRows);
  const { groups } = placement;
  const times = yield* timeIndexesOf(timeColumn, placement);
  if (typeof times === 'number') throw missingKey('time', keys.time, times);
  const { calendar, indexes } = times;

  // Most tables are in time order within each id, and need no sort by time.
  const orders: (Int32Array | undefined)[] = [];
  const placedRows = (): Work<Int32Array[]> =>
    placement.arrange<Int32Array>(Int32Array, (from, to) => countUp(to - from, from));
  for (const [i, group] of groups.entries()) {
    yield;
    if (firstOutOfOrder(indexes[i], group) < 0) continue;
    const order = orderByTime(indexes[i], group, calendar);
    orders[i] = order;
    indexes[i] = takeIntegers(indexes[i], order);
    const twin = firstOutOfOrder(indexes[i], group);
    if (twin < 0) continue;
    const rows = (yield* placedRows())[i];
    throw duplicateRow(table, keys, timeColumn, [rows[order[twin - 1]], rows[order[twin]]]);
  }

  let tableRows: Int32Array[] | undefined;
  function* copiesOf(column: Column): Work<Column[]> {
    const { type } = column;
    // A column that cannot be read stays that way, and harms no other.
    const problem = problemOf(column);
    if (problem) return groups.map(({ rows }) => Column.unreadable(type, rows, problem));
    if (borrows && orders.length === 0 && placement.isInOrder) {
      let end = 0;
      return groups.map(({ rows }) => column.slice(end, (end += rows)));
    }
    const chunks: Chunk[] = [];
    if (type.kind === 'float') {
      const placed = yield* placement.arrange<Float64Array>(
        Float64Array,
        (from, to) => flatten(column.slice(from, to)).values as Float64Array,
      );
      for (const [i, values] of placed.entries())
        yield void chunks.push({ values: orders[i] ? takeFloats(values, orders[i]) : values });
    } else {
      tableRows ??= (yield* placedRows()).map((rows, i) => (orders[i] ? takeIntegers(rows, orders[i]) : rows));
      const whole = flatten(column);
      for (const rows of tableRows) yield void chunks.push(take(whole, rows, true));
    }
    return chunks.map((chunk) => new Column(type, [chunk]));
  }
  const fields: Field[] = table.schema.filter(({ name }) => name !== keys.id && name !== keys.time);
  const copies: Column[][] = [];
  for (const { name } of fields) copies.push(yield* copiesOf(table.column(name)));

  const distinct = usedKeys(ids.keys, groups);
  let end = 0;
  const idPartitions = groups.map(({ starts, counts }, i) => {
    const columns = new Map(fields.map(({ name }, field) => [name, copies[field][i]]));
    return {
      ids: sliceChunk(distinct, end, (end += counts.length)),
      parts: [{ segment: { calendar, timeIndexes: indexes[i], columns }, starts, counts }],
    };
  });
  return {
    id: { name: keys.id, type: idColumn.type },
    time: { name: keys.time, type: timeColumn.type },
    fields,
    idPartitions,
  };
}

/** The same, without a pause. */
export function buildPanel(table: Table, keys: Keys): Panel {
  return finish(sortedPanel(table, keys));
}
