import { eachSlice } from '../data/cells/slices.js';
import type { Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { isHeapLarge } from '../data/column-buffers.js';
import { BOOLEAN } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { keepRows } from '../data/keep-rows.js';
import { Table } from '../data/table.js';
import { WORKERS_ROWS, type Work } from '../data/work.js';
import { localRuntime } from '../wasm/load.js';
import type { Action } from './action.js';
import { Batch, type Bound } from './bound.js';
import { filterOnWorkers, isInPlace } from './filter-jobs.js';
import { LEAST_BATCH } from './reader.js';

const SMALL_PART = 1 << 16;
/** The time for each row beyond which a filter counts as slow. */
const SLOW_MS = 30e-6;

/** Some columns of the rows whose flags are true. */
export function* keepWhere(table: Table, names: readonly string[], flags: Column): Work<Table> {
  const columns = names.map((name) => table.column(name));
  const kept = names.map((): Chunk[] => []);
  let numRows = 0;
  yield* eachSlice(flags, (chunk, offset) => {
    const slices = (): Column[] => columns.map((column) => column.slice(offset, offset + chunk.values.length));
    const { count, copies } = keepRows(localRuntime(), chunk, () => slices().map(flatten), isHeapLarge());
    numRows += count;
    if (copies) for (const [i, copy] of copies.entries()) kept[i].push(copy);
    else if (count > 0) for (const [i, { chunks }] of slices().entries()) kept[i].push(...chunks);
  });
  return new Table(
    names.map((name, i) => [name, new Column(columns[i].type, kept[i])]),
    numRows,
  );
}

/** What `use` makes of each part of a table, from the predicate's flags for it. */
async function mapParts<T extends object>(
  table: Table,
  predicate: Bound,
  action: Action,
  use: (flags: Column, part: Table) => Work<T> | T,
): Promise<T[]> {
  const map = async (part: Table): Promise<T> => {
    const [flags] = await new Batch(part, action).columns([predicate]);
    return action.run(use(flags, part));
  };
  if (predicate.whole || table.numRows <= SMALL_PART) return [await map(table)];
  // A part is still in cache when its rows are taken. Only a slow predicate gets parts large enough for the workers.
  const results: T[] = [];
  for (let from = 0, size = SMALL_PART; from < table.numRows; await action.pause()) {
    const started = performance.now();
    results.push(await map(table.slice(from, (from += size))));
    size = performance.now() - started > size * SLOW_MS ? Math.min(2 * size, 2 * LEAST_BATCH) : SMALL_PART;
  }
  return results;
}

async function filterHere(table: Table, names: readonly string[], predicate: Bound, action: Action): Promise<Table> {
  const parts = await mapParts(table, predicate, action, (flags, part) => keepWhere(part, names, flags));
  return parts.length === 1 ? parts[0] : Table.concat(parts[0].schema, parts);
}

async function flagsOf(table: Table, predicate: Bound, action: Action): Promise<Column> {
  return new Column(BOOLEAN, (await mapParts(table, predicate, action, ({ chunks }) => chunks)).flat());
}

/** Some columns of the rows where a predicate is true. Workers do the part of a large table that they can read in place. */
export async function filterTable(
  table: Table,
  names: readonly string[],
  predicate: Bound,
  action: Action,
): Promise<Table> {
  if (table.numRows < WORKERS_ROWS || action.pool.threads === 1) return filterHere(table, names, predicate, action);
  const canSend = (name: string): boolean => isInPlace(table.column(name));
  const program = predicate.reads.every(canSend) ? predicate.program?.() : undefined;
  const [sent, others] = [names.filter(canSend), names.filter((name) => !canSend(name))];
  if (!program && sent.length === 0) return filterHere(table, names, predicate, action);
  const condition = program
    ? { program, reads: predicate.reads, givesFlags: others.length > 0 }
    : await flagsOf(table, predicate, action);
  const { kept, flags } = await filterOnWorkers(table, sent, condition, action);
  if (others.length === 0) return kept;
  const rest = await action.run(keepWhere(table, others, flags));
  return new Table(names.map((name) => [name, (sent.includes(name) ? kept : rest).column(name)]));
}
