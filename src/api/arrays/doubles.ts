import { QuantframeError } from '../../errors/error.js';

/** One value. Null, undefined and NaN are all missing. */
export type Cell = number | bigint | boolean | null | undefined;

/** A typed or plain array of values. */
export type Numbers = ArrayLike<Cell>;

/** One value of an argument as a double. */
export function toDouble(owner: string, parameter: string, cell: unknown, row: number): number {
  if (typeof cell === 'number') return cell;
  if (cell === null || cell === undefined) return Number.NaN;
  if (typeof cell === 'boolean' || typeof cell === 'bigint') return Number(cell);
  const found = typeof cell === 'string' ? `the text ${JSON.stringify(cell)}` : `an ${typeof cell}`;
  throw new QuantframeError('TYPE_MISMATCH', `${owner} needs numbers for ${parameter}, but index ${row} has ${found}.`);
}

/** An argument's values as doubles. A Float64Array is used as it is. */
export function toDoubles(owner: string, parameter: string, cells: ArrayLike<unknown>): Float64Array {
  if (cells instanceof Float64Array) return cells;
  if (ArrayBuffer.isView(cells) && typeof cells[0] !== 'bigint') return new Float64Array(cells as ArrayLike<number>);
  const doubles = new Float64Array(cells.length);
  for (let row = 0; row < doubles.length; row++) doubles[row] = toDouble(owner, parameter, cells[row], row);
  return doubles;
}
