import type { SchemaElement } from 'hyparquet';
import type { Values } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { NS_PER_DAY, stepOf } from '../../data/time/time.js';
import { Unrepresentable } from '../decoding/problems.js';
import type { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { fromDecimals, fromHalf, fromUnsigned } from '../decoding/wide-numbers.js';
import { viewOf } from '../input/source.js';
import { type PhysicalValues, widthOf } from './encodings.js';
import { digitsOf, meaningOf } from './types.js';

const JULIAN_1970 = 2440588;

/** What a column's values are turned into. */
export interface Target {
  readonly element: SchemaElement;
  readonly type: DataType;
  readonly texts: Utf8Dictionary;
}

function cellsOf({ bytes, starts, ends }: PhysicalValues, count: number, width: number): Uint8Array[] {
  return Array.from({ length: count }, (_, i) =>
    bytes.subarray(starts?.[i] ?? i * width, ends?.[i] ?? (i + 1) * width),
  );
}

function uuidCode(cell: Uint8Array, texts: Utf8Dictionary): number {
  const hex = Array.from(cell, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const text = new TextEncoder().encode(hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
  return texts.codeOf(viewOf(text), 0, text.length);
}

function stringCodes({ bytes, starts, ends }: PhysicalValues, texts: Utf8Dictionary): Int32Array {
  if (!starts || !ends) throw new Unrepresentable('text of a fixed length');
  const view = viewOf(bytes);
  const codes = new Int32Array(starts.length);
  for (let i = 0; i < codes.length; i++) codes[i] = texts.codeOf(view, starts[i], ends[i]);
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

/** An INT96 is the nanoseconds of a day, and then its Julian number. */
function fromInt96(stored: DataView, count: number, type: DataType): BigInt64Array {
  const step = stepOf(type);
  const stepsPerDay = NS_PER_DAY / step;
  const times = new BigInt64Array(count);
  for (let i = 0; i < count; i++) {
    const days = BigInt(stored.getInt32(12 * i + 8, true) - JULIAN_1970);
    const time = days * stepsPerDay + stored.getBigInt64(12 * i, true) / step;
    times[i] = time;
    if (times[i] !== time) throw new Unrepresentable('an INT96 time outside the years 1678 to 2261');
  }
  return times;
}

/** Physical values, none of them null, as a column holds them. Where the layouts agree, that is just their bytes. */
export function convertValues(stored: PhysicalValues, count: number, { element, type, texts }: Target): Values {
  const meaning = meaningOf(element);
  const cells = (): Uint8Array[] => cellsOf(stored, count, widthOf(element));
  const aligned = (): ArrayBuffer => stored.bytes.slice().buffer;
  if (meaning === 'UUID') return Int32Array.from(cells(), (cell) => uuidCode(cell, texts));
  if (type.kind === 'string') return stringCodes(stored, texts);
  if (meaning === 'DECIMAL') {
    const words = element.type?.startsWith('INT') ? new Int32Array(aligned()) : wordsOf(cells());
    return fromDecimals(type, { words, width: words.length / count, scale: digitsOf(element).scale });
  }
  if (meaning === 'NULL') return new Float64Array(count).fill(Number.NaN);
  if (meaning === 'FLOAT16') return Float64Array.from(new Uint16Array(aligned()), fromHalf);
  if (meaning === 'UINT_32') return new Float64Array(new Uint32Array(aligned()));
  if (meaning === 'UINT_64') return fromUnsigned(new BigInt64Array(aligned()));
  if (element.type === 'INT96') return fromInt96(viewOf(stored.bytes), count, type);
  return element.type === 'FLOAT' ? new Float64Array(new Float32Array(aligned())) : stored.bytes;
}
