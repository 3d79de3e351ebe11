// Functions of text. Positions and lengths count code points, and a missing value gives a missing one.
import { type Expr, frameCall } from '../../../expr/expr.js';
import { input } from './arguments.js';
import type { InputColumns } from './typing.js';
import type { ColumnInput } from './window-functions.js';

/** The text in upper case. */
export function upper<I extends ColumnInput>(column: I): Expr<string, InputColumns<I>> {
  return frameCall('upper', input(column));
}

/** The text in lower case. */
export function lower<I extends ColumnInput>(column: I): Expr<string, InputColumns<I>> {
  return frameCall('lower', input(column));
}

/** The text without white space at either end. */
export function trim<I extends ColumnInput>(column: I): Expr<string, InputColumns<I>> {
  return frameCall('trim', input(column));
}

/** The number of characters. */
export function length<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('length', input(column));
}

/** Up to `count` characters from a position, which counts from 1, or back from the end if it is negative. */
export function substring<I extends ColumnInput>(
  column: I,
  position: number,
  count?: number,
): Expr<string, InputColumns<I>> {
  return frameCall('substring', input(column), position, ...(count === undefined ? [] : [count]));
}

/** The text with every occurrence of a part replaced. */
export function replace<I extends ColumnInput>(
  column: I,
  part: string,
  replacement: string,
): Expr<string, InputColumns<I>> {
  return frameCall('replace', input(column), part, replacement);
}

/** The values as text, end to end. Use `lit` for fixed text. */
export function concat<I extends readonly ColumnInput[]>(...columns: I): Expr<string, InputColumns<I[number]>> {
  return frameCall('concat', ...columns.map(input));
}
