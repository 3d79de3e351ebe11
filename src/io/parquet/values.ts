import type { DecodedArray, SchemaElement } from 'hyparquet';
import { DEFAULT_PARSERS, parseFloat16 } from 'hyparquet/src/convert.js';
import { allocate, type Values } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { halvesOf } from '../../data/int64.js';
import { NS_PER_DAY } from '../../data/time/time.js';
import { Unrepresentable } from '../decoding/problems.js';
import type { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { fromDecimals, fromUnsigned } from '../decoding/wide-numbers.js';
import { viewOf } from '../input/source.js';
import { digitsOf, meaningOf } from './types.js';

const JULIAN_1970 = 2440588n;

function stringCodes(cells: readonly Uint8Array[], texts: Utf8Dictionary): Int32Array {
  const codes = new Int32Array(cells.length);
  let buffer: ArrayBufferLike | undefined;
  let view = viewOf(codes);
  for (let row = 0; row < codes.length; row++) {
    const cell = cells[row];
    if (cell.buffer !== buffer) view = new DataView((buffer = cell.buffer));
    codes[row] = texts.codeOf(view, cell.byteOffset, cell.byteOffset + cell.length);
  }
  return codes;
}

/** Parquet's long decimals have their highest byte first, and may leave out bytes that only repeat the sign. */
function wordsOf(cells: readonly Uint8Array[]): Int32Array {
  const size = 4 * Math.ceil(cells.reduce((most, { length }) => Math.max(most, length), 1) / 4);
  const bytes = new Uint8Array(cells.length * size);
  for (const [row, cell] of cells.entries()) {
    const sign = cell[0] > 127 ? 255 : 0;
    for (let i = 0; i < size; i++) bytes[row * size + i] = i < cell.length ? cell[cell.length - 1 - i] : sign;
  }
  return new Int32Array(bytes.buffer);
}

/** An INT96 is a Julian day above the nanoseconds of that day. */
function fromInt96(stored: bigint): bigint {
  const nanoseconds = ((stored >> 64n) - JULIAN_1970) * NS_PER_DAY + BigInt.asUintN(64, stored);
  if (BigInt.asIntN(64, nanoseconds) === nanoseconds) return nanoseconds;
  throw new Unrepresentable('an INT96 time outside the years 1678 to 2261');
}

/** A page's stored values, none of them null, as values of the column's type. They may be the same array. */
export function valuesOf(stored: DecodedArray, element: SchemaElement, type: DataType, texts: Utf8Dictionary): Values {
  if (stored.length === 0) return allocate(type, 0);
  const meaning = meaningOf(element);
  const cells = stored as Uint8Array[];
  if (meaning === 'UUID') {
    const encoder = new TextEncoder();
    return stringCodes(
      cells.map((cell) => encoder.encode(DEFAULT_PARSERS.uuidFromBytes(cell))),
      texts,
    );
  }
  if (type.kind === 'string') return stringCodes(cells, texts);
  if (meaning === 'DECIMAL') {
    const words =
      stored instanceof Int32Array ? stored : stored instanceof BigInt64Array ? halvesOf(stored) : wordsOf(cells);
    return fromDecimals(type, { words, width: words.length / stored.length, scale: digitsOf(element).scale });
  }
  if (meaning === 'FLOAT16') return Float64Array.from(cells, (cell) => parseFloat16(cell) as number);
  if (meaning === 'UINT_32') return new Float64Array(new Uint32Array(stored as Int32Array));
  if (meaning === 'UINT_64') return fromUnsigned(stored as BigInt64Array);
  if (element.type === 'INT96') return BigInt64Array.from(stored as bigint[], fromInt96);
  if (type.kind === 'boolean') return new Uint8Array(stored as number[]);
  return stored instanceof Float32Array ? new Float64Array(stored) : (stored as Values);
}
