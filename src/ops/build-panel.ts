import { type Chunk, sliceChunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { type Field, isTemporal, typeName } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { cellTexts } from '../data/format.js';
import { runsOfGroups } from '../data/order.js';
import { originOf } from '../data/origins.js';
import { type Ranks, ranksOf } from '../data/ranks.js';
import type { Table } from '../data/table.js';
import { take, takeIntegers } from '../data/take.js';
import { parseTimes } from '../data/time/parse-column.js';
import { finish, type Work } from '../data/work.js';
import { QuantframeError } from '../errors/error.js';
import type { IdPartition, Panel } from '../runtime/panel/panel.js';
import { orderByIdAndTime } from './sort/series-order.js';

/** Enough id partitions to keep the threads busy, and each large enough to be worth a message. */
const ID_PARTITIONS = 16;
const LEAST_ID_PARTITION = 1 << 16;
const MOST_ID_PARTITION = 1 << 21;

function keyRanks(role: 'id' | 'time', name: string, column: Column): Ranks {
  if (column.type.kind === 'boolean' || (role === 'id' && isTemporal(column.type))) {
    throw new QuantframeError('BAD_KEY', `The ${role} column ${name} cannot be of type ${typeName(column.type)}.`);
  }
  const ranked = ranksOf(flatten(column));
  const missing = ranked.ranks.indexOf(-1);
  if (missing < 0) return ranked;
  throw new QuantframeError('BAD_KEY', `The ${role} column ${name} has no value at index ${missing}.`);
}

/** Gives a function that copies rows of a column. One that cannot be read stays that way, and harms no other. */
function rowTaker(column: Column): (rows: Int32Array) => Column {
  try {
    const chunk: Chunk = flatten(column);
    return (rows) => new Column(column.type, [take(chunk, rows)]);
  } catch (error) {
    if (!(error instanceof QuantframeError)) throw error;
    return (rows) => Column.unreadable(column.type, rows.length, error);
  }
}

/** The names of the id and time columns. */
interface Keys {
  readonly id: string;
  readonly time: string;
}

/** A panel with a sorted copy of a table's rows, which may be in any order. */
export function* sortedPanel(table: Table, keys: Keys): Work<Panel> {
  const idColumn = table.column(keys.id);
  const given = table.column(keys.time);
  const timeColumn = given.type.kind === 'string' ? parseTimes(keys.time, given) : given;
  const ids = keyRanks('id', keys.id, idColumn);
  yield;
  const { ranks: timeIndexes, distinct: calendar } = keyRanks('time', keys.time, timeColumn);
  const { rows, starts, duplicate } = yield* orderByIdAndTime(
    { codes: ids.ranks, count: ids.distinct.values.length },
    timeIndexes,
    () => ({ codes: timeIndexes, count: calendar.values.length }),
  );
  if (duplicate) {
    const [id, time] = [idColumn, timeColumn].map((key) => cellTexts(key.slice(duplicate[1], duplicate[1] + 1))[0]);
    const placeOf = originOf(given);
    const places = placeOf
      ? `in ${[...new Set(duplicate.map(placeOf))].join(' and in ')}`
      : `at indexes ${duplicate.join(' and ')}`;
    throw new QuantframeError('DUPLICATE_ROW', `Two rows have ${keys.id} ${id} and ${keys.time} ${time}, ${places}.`);
  }

  const fields: Field[] = table.schema.filter(({ name }) => name !== keys.id && name !== keys.time);
  const takers = fields.map(({ name }) => [name, rowTaker(table.column(name))] as const);
  const size = Math.min(Math.max(rows.length / ID_PARTITIONS, LEAST_ID_PARTITION), MOST_ID_PARTITION);
  const idPartitions: IdPartition[] = [];
  for (const [first, last] of runsOfGroups(starts, size)) {
    yield;
    const own = rows.subarray(starts[first], starts[last]);
    const columns = new Map(takers.map(([name, takeRows]) => [name, takeRows(own)]));
    const part = {
      segment: { calendar, timeIndexes: takeIntegers(timeIndexes, own), columns },
      starts: starts.slice(first, last).map((start) => start - starts[first]),
      counts: starts.slice(first, last).map((start, i) => starts[first + i + 1] - start),
    };
    idPartitions.push({ ids: sliceChunk(ids.distinct, first, last), parts: [part] });
  }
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
