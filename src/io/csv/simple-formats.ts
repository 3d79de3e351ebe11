import { allocate, allValid, type Chunk, setMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { BIGINT, BOOLEAN, type DataType, STRING } from '../../data/data-type.js';
import { DictionaryBuilder } from '../../data/dictionary.js';
import type { Format } from './format.js';
import { isMissingText } from './missing.js';
import { detach } from './rows.js';

/** A format with one style, whose missing values go in a bitmap. `parse` gives null for those. */
function simpleFormat(
  type: DataType,
  noun: string,
  parse: (text: string) => number | bigint | null | undefined,
  dictionary?: readonly string[],
): Format<Chunk> {
  return {
    noun,
    styles: [''],
    read(cells) {
      const values = allocate(type, cells.length);
      let validity: Uint8Array | undefined;
      let value: ReturnType<typeof parse>;
      for (let row = 0; row < cells.length; row++) {
        if (row === 0 || cells[row] !== cells[row - 1]) value = parse(cells[row]);
        if (value === undefined) return { misfit: row };
        if (value === null) setMissing((validity ??= allValid(cells.length)), row);
        else values[row] = value;
      }
      return { part: { values, validity, dictionary }, telling: -1 };
    },
    assemble: (chunks) => new Column(type, chunks),
  };
}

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

/** True and false, in any letter case. */
export function booleanFormat(): Format<Chunk> {
  return simpleFormat(
    BOOLEAN,
    'true or false',
    (text) => parseBoolean(text) ?? (isMissingText(text) ? null : undefined),
  );
}

/** Whole numbers too long for a float. */
export function bigintFormat(): Format<Chunk> {
  return simpleFormat(BIGINT, 'a 64-bit integer', (text) => (isMissingText(text) ? null : parseBigint(text)));
}

/** Text, in which only an empty cell is missing: NA is a ticker, and a country. */
export function textFormat(): Format<Chunk> {
  const dictionary = new DictionaryBuilder();
  const codes = new Map<string, number | null>();
  const codeOf = (cell: string): number | null => {
    let code = codes.get(cell);
    if (code !== undefined) return code;
    // ="0700" is how exports keep a spreadsheet from dropping the zero. Fixed-width ones pad with NUL.
    const text = detach(
      cell
        .replaceAll('\0', '')
        .trim()
        .replace(/^="([^"]*)"$/, '$1'),
    ).normalize();
    code = text === '' ? null : dictionary.codeOf(text);
    if (codes.size < 1 << 16) codes.set(text === cell ? text : detach(cell), code);
    return code;
  };
  return simpleFormat(STRING, 'text', codeOf, dictionary.strings);
}
