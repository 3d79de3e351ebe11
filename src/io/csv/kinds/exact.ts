// Booleans and 64-bit integers: the kinds that have one style, and a bitmap for missing values.
import { allocate, allValid, type Chunk, setMissing } from '../../../data/chunk.js';
import { BIGINT, BOOLEAN, type DataType } from '../../../data/data-type.js';
import { meaningsOf } from './cell-text.js';
import { type CsvCells, firstCell, type Reading } from './format.js';
import { isMissingText } from './missing.js';

/** 1 for true, 0 for false, and undefined for anything else. */
export function parseBoolean(text: string): number | undefined {
  const word = text.trim().toLowerCase();
  return word === 'true' ? 1 : word === 'false' ? 0 : undefined;
}

/** A whole number that fits in 64 bits, or undefined. */
export function parseBigint(text: string): bigint | undefined {
  const value = /^\s*-?\d{1,19}\s*$/.test(text) ? BigInt(text) : undefined;
  return value !== undefined && BigInt.asIntN(64, value) === value ? value : undefined;
}

function readerOf(type: DataType, parse: (text: string) => number | bigint | undefined) {
  return (cells: CsvCells, style: string): Reading<Chunk> => {
    const distinct = cells.distinct();
    const { codes, texts } = distinct;
    const meanings = meaningsOf(
      texts,
      cells.missing,
      type.kind,
      ({ text }) => parse(text) ?? (isMissingText(text) ? null : undefined),
    );
    const misfit = firstCell(distinct, meanings.indexOf(undefined));
    if (misfit) return { style, misfit };
    const values = allocate(type, codes.length);
    let validity: Uint8Array | undefined;
    for (let row = 0; row < codes.length; row++) {
      const value = meanings[codes[row]];
      if (value === null) setMissing((validity ??= allValid(codes.length)), row);
      else values[row] = value as number | bigint;
    }
    return { style, part: { values, validity } };
  };
}

/** True and false, in any letter case. */
export const readBooleans = readerOf(BOOLEAN, parseBoolean);

/** Whole numbers too long for a float. */
export const readBigints = readerOf(BIGINT, parseBigint);
