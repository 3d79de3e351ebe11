import { isValid } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { QuantframeError } from '../../errors/error.js';
import { dropRows, rowBefore } from './drop-rows.js';
import type { FileTable } from './file-table.js';

/** The arrays that are known to have no NaN. Prices are asked about when they are read, and again after a query. */
const complete = new WeakSet<Float64Array>();

function addNaNs(rows: number[], values: Float64Array, start: number): void {
  if (complete.has(values) || !values.includes(Number.NaN)) {
    complete.add(values);
    return;
  }
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) rows.push(start + row);
}

/** The rows in which a column is missing. */
export function missingRows({ chunks }: Column): Int32Array {
  const rows: number[] = [];
  let start = 0;
  for (const { values, validity } of chunks) {
    if (values instanceof Float64Array) {
      addNaNs(rows, values, start);
    } else if (validity) {
      for (let row = 0; row < values.length; row++) if (!isValid(validity, row)) rows.push(start + row);
    }
    start += values.length;
  }
  return Int32Array.from(rows);
}

/** Those of some rows, or of all, in which all of the columns are missing. Most files are settled by the first column. */
export function blankRows(columns: readonly Column[], among?: Int32Array): Int32Array | undefined {
  let rows = among;
  for (const column of columns) {
    if (rows?.length === 0) break;
    const before = rows && new Set(rows);
    try {
      rows = missingRows(column).filter((row) => before?.has(row) ?? true);
    } catch (error) {
      // A column that cannot be read has no say. Its error waits until it is used.
      if (!(error instanceof QuantframeError)) throw error;
    }
  }
  return rows;
}

/** A file without the rows in which all cells but the keys are missing. Vendors write those for holidays. */
export async function withoutEmptyRows(file: FileTable, isKey: (name: string) => boolean): Promise<FileTable> {
  const { table, lineOf, blankInOmitted } = file;
  let empty = blankRows([...table.columns].flatMap(([name, column]) => (isKey(name) ? [] : [column])));
  if (blankInOmitted && empty?.length !== 0) empty = await blankInOmitted(empty);
  if (!empty?.length) return file;
  const dropped = empty;
  return { ...file, table: dropRows(table, dropped), lineOf: lineOf && ((row) => lineOf(rowBefore(dropped, row))) };
}
