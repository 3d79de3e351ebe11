import { eachSlice } from '../data/cells/slices.js';
import type { Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import { toNumbers } from '../data/numbers.js';
import { Table } from '../data/table.js';
import { take } from '../data/take.js';
import { SLICE_ROWS, type Work } from '../data/work.js';
import { runKernel } from '../wasm/tables.js';
import type { Action } from './action.js';
import { Batch, type Bound } from './bound.js';
import { LEAST_BATCH } from './reader.js';

const SMALL_PART = 1 << 16;
/** The time for each row beyond which a filter counts as slow. */
const SLOW_MS = 30e-6;

/** Holds each slice's rows while they are taken. A new list for each would hasten the next garbage collection. */
let scratch: Int32Array | undefined;

/** The rows of a slice of flags that are true. The list is good until the next call. */
export function trueRowsOf(flags: Chunk): Int32Array {
  const { length } = flags.values;
  const bytes = flags.validity ? new Uint8Array(toNumbers(flags)) : flags.values;
  const list = (scratch ??= new Int32Array(SLICE_ROWS)).subarray(0, length);
  return list.subarray(0, runKernel('trueRows', { reads: [bytes], writes: [list] }, length));
}

/** Some columns of the rows whose flags are true. */
export function* keepWhere(table: Table, names: readonly string[], flags: Column): Work<Table> {
  const columns = names.map((name) => table.column(name));
  const kept = names.map((): Chunk[] => []);
  let numRows = 0;
  yield* eachSlice(flags, (chunk, offset) => {
    const { length } = chunk.values;
    const rows = trueRowsOf(chunk);
    numRows += rows.length;
    for (const [i, column] of rows.length > 0 ? columns.entries() : []) {
      const slice = column.slice(offset, offset + length);
      if (rows.length === length) kept[i].push(...slice.chunks);
      else kept[i].push(take(flatten(slice), rows, true));
    }
  });
  return new Table(
    names.map((name, i) => [name, new Column(columns[i].type, kept[i])]),
    numRows,
  );
}

/** Some columns of the rows where a predicate is true. */
export async function filterTable(
  table: Table,
  names: readonly string[],
  predicate: Bound,
  action: Action,
): Promise<Table> {
  const keep = async (part: Table): Promise<Table> => {
    const [flags] = await new Batch(part, action).columns([predicate]);
    return action.run(keepWhere(part, names, flags));
  };
  if (predicate.whole || table.numRows <= SMALL_PART) return keep(table);
  // A part is still in cache when its rows are taken. Only a slow predicate gets parts large enough for the workers.
  const parts: Table[] = [];
  for (let from = 0, size = SMALL_PART; from < table.numRows; await action.pause()) {
    const started = performance.now();
    parts.push(await keep(table.slice(from, (from += size))));
    size = performance.now() - started > size * SLOW_MS ? Math.min(2 * size, 2 * LEAST_BATCH) : SMALL_PART;
  }
  return Table.concat(parts[0].schema, parts);
}
