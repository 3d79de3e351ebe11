import { QuantframeError } from '../errors/error.js';
import { asBytes, setBytes } from '../wasm/bytes.js';
import { allocateSource, allValid, type Chunk, setMissing, type Values } from './chunk.js';
import { Column } from './column.js';
import { BIGINT, BOOLEAN, type DataType, FLOAT, INTEGER, STRING, TIMESTAMP, type Value } from './data-type.js';
import { DictionaryBuilder } from './dictionary.js';
import { halvesOf, setInt64 } from './int64.js';

/** What users may give for a column: a typed array, an array of cells, or a column of a result. */
export type ColumnData = ArrayLike<Value | undefined> | Column<unknown>;

const SMALL_INTEGERS = [Int32Array, Int16Array, Uint16Array, Int8Array, Uint8Array, Uint8ClampedArray];
const TYPE_OF_CELL: Record<string, DataType> = { number: FLOAT, bigint: BIGINT, string: STRING, boolean: BOOLEAN };

function isAbsent(cell: unknown): boolean {
  return cell === null || cell === undefined || Number.isNaN(cell);
}

function describe(cell: unknown): string {
  if (cell instanceof Date) return 'a Date';
  if (typeof cell === 'object' || typeof cell === 'function') return Array.isArray(cell) ? 'an array' : 'an object';
  return `the ${typeof cell} ${typeof cell === 'string' ? JSON.stringify(cell) : String(cell)}`;
}

function build(name: string, cells: ArrayLike<unknown>, first: number, type: DataType): Chunk {
  const { length } = cells;
  const values = allocateSource(type, length);
  let validity: Uint8Array | undefined;
  const refuse = (row: number, problem: string): never => {
    throw new QuantframeError('BAD_COLUMN', `Column ${name} has ${problem} at index ${row}.`);
  };
  const other = (row: number): void => {
    if (!isAbsent(cells[row])) refuse(row, `${describe(cells[first])} at index ${first} but ${describe(cells[row])}`);
    if (values instanceof Float64Array) values[row] = Number.NaN;
    else setMissing((validity ??= allValid(length)), row);
  };

  const dictionary = type.kind === 'string' ? new DictionaryBuilder() : undefined;
  if (dictionary) dictionary.encode(cells, values as Int32Array, other);
  else if (type.kind === 'float') copyNumbers(cells, values as Float64Array, other);
  else if (type.kind === 'timestamp') {
    copyDates(cells, halvesOf(values as BigInt64Array), other, (row) => refuse(row, 'an invalid Date'));
  } else {
    for (let row = 0; row < length; row++) {
      const cell = cells[row];
      if (typeof cell === 'boolean' && type.kind === 'boolean') values[row] = cell ? 1 : 0;
      else if (typeof cell !== 'bigint' || type.kind !== 'bigint') other(row);
      else if (BigInt.asIntN(64, cell) !== cell) refuse(row, `${cell}, which does not fit in 64 signed bits,`);
      else values[row] = cell;
    }
  }
  return { values, validity, dictionary: dictionary?.strings };
}

function copyNumbers(cells: ArrayLike<unknown>, values: Float64Array, other: (row: number) => void): void {
  for (let row = 0; row < values.length; row++) {
    const cell = cells[row];
    if (typeof cell === 'number') values[row] = cell;
    else other(row);
  }
}

function copyDates(
  cells: ArrayLike<unknown>,
  halves: Int32Array,
  other: (row: number) => void,
  invalid: (row: number) => void,
): void {
  for (let row = 0; 2 * row < halves.length; row++) {
    const cell = cells[row];
    if (!(cell instanceof Date)) other(row);
    else {
      const time = cell.getTime();
      if (Number.isNaN(time)) invalid(row);
      setInt64(halves, row, time);
    }
  }
}

function copyOf(type: DataType, cells: ArrayLike<number> | BigInt64Array): Column {
  const values = allocateSource(type, cells.length);
  if (cells.constructor === values.constructor) setBytes(asBytes(values), asBytes(cells as Values));
  else values.set(cells as never);
  return new Column(type, [{ values }]);
}

/** A column with a copy of `data`, so that later changes to `data` reach nothing. `name` is for error messages. */
export function columnFrom(name: string, data: ColumnData): Column {
  if (data instanceof Column) return data as Column;
  if (data instanceof BigInt64Array) return copyOf(BIGINT, data);
  if (ArrayBuffer.isView(data) && !(data instanceof DataView) && !(data instanceof BigUint64Array)) {
    const small = SMALL_INTEGERS.some((kind) => data instanceof kind);
    return copyOf(small ? INTEGER : FLOAT, data as ArrayLike<number>);
  }
  if (!Array.isArray(data) && !(data instanceof BigUint64Array)) {
    throw new QuantframeError('BAD_COLUMN', `Column ${name} must be an array or a typed array, not ${describe(data)}.`);
  }
  let first = 0;
  while (first < data.length && isAbsent(data[first])) first++;
  const cell = first < data.length ? data[first] : 0;
  const type = cell instanceof Date ? TIMESTAMP : TYPE_OF_CELL[typeof cell];
  if (!type) {
    const allowed = 'A cell is a number, bigint, string, boolean, Date or null.';
    throw new QuantframeError('BAD_COLUMN', `Column ${name} has ${describe(cell)} at index ${first}. ${allowed}`);
  }
  return new Column(type, [build(name, data, first, type)]);
}
