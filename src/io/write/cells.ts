import { ByteColumn } from '../../data/byte-column.js';
import { isMissing } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { ImpliedColumn } from '../../data/implied-column.js';
import type { Table } from '../../data/table.js';
import { NS_PER_DAY, stepOf } from '../../data/time/time.js';
import { localRuntime } from '../../wasm/load.js';
import { batchesOf } from './batches.js';
import { joinRows } from './join-rows.js';
import type { ColumnStyle, Spelling } from './spelling.js';
import { packedBytes } from './task-cells.js';

/** A batch that is spelt on the calling thread is short, so that other events need not wait. */
const BATCH_CELLS = 1 << 15;

function isDaily({ type, chunks }: Column): boolean {
  const perDay = NS_PER_DAY / stepOf(type);
  for (const chunk of chunks) {
    const values = chunk.values as BigInt64Array;
    for (let row = 0; row < values.length; row++)
      if (values[row] % perDay !== 0n && !isMissing(chunk, row)) return false;
  }
  return true;
}

function areWhole(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Math.abs(value - Math.floor(value)) > 0 || Math.abs(value) > Number.MAX_SAFE_INTEGER) return false;
  }
  return true;
}

function isWhole(column: Column): boolean {
  if (column.type.kind === 'timestamp') return isDaily(column);
  if (packedBytes(column)) return true;
  return column.type.kind === 'float' && column.chunks.every(({ values }) => areWhole(values as Float64Array));
}

/** The styles of a table's columns. Each cell follows its column's prefix, and `end` follows each row. */
export function stylesOf(table: Table, prefixes: readonly string[], end: string): ColumnStyle[] {
  const columns = [...table.columns.values()];
  // A column that cannot be read fails here, before any text is given out.
  for (const column of columns)
    if (!(column instanceof ByteColumn || column instanceof ImpliedColumn)) void column.chunks;
  return columns.map((column, i) => ({
    type: column.type,
    isWhole: isWhole(column),
    prefix: prefixes[i],
    suffix: i === columns.length - 1 ? end : '',
  }));
}

/** The rows as text, a batch at a time. */
export function* spellRows(table: Table, styles: readonly ColumnStyle[], spelling: Spelling): Generator<string> {
  if (table.numRows === 0 || styles.length === 0) return;
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  for (const { chunks } of batchesOf(
    [...table.columns.values()],
    table.numRows,
    Math.ceil(BATCH_CELLS / styles.length),
  )) {
    yield decoder.decode(joinRows(localRuntime(), chunks, styles, spelling));
  }
}
