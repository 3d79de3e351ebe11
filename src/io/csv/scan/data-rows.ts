// Tells the rows of data from what stands among and under them: empty rows, repeated headers, notes and other tables.
import { isTimeText } from '../../../data/time/parse-time.js';
import { quoted } from '../../input/messages.js';
import { unquoted } from '../kinds/cell-text.js';
import { isMissingText } from '../kinds/missing.js';
import { isWord } from '../kinds/number-text.js';
import type { IndexedText } from './indexed-text.js';

/** What the rows of a table are like. */
export interface RowShape {
  readonly width: number;
  /** Spare empty cells are harmless as far as the header or the first row has them too. Further on, cells have moved. */
  readonly longest: number;
  /** The header's cells, trimmed. */
  readonly header: readonly string[];
  /** Two columns that are usually filled. A row in which both are is no note, and is not empty. */
  readonly probes: readonly [number, number];
  /** The columns of numbers and times. */
  readonly typed: readonly number[];
  readonly hasTimes: boolean;
}

/** What stops a file from being read. `linesBefore` counts from the start of the text that was scanned. */
export type Fault =
  | { readonly kind: 'encoding' }
  | { readonly kind: 'second table'; readonly linesBefore: number }
  | { readonly kind: 'row'; readonly linesBefore: number; readonly problem: string };

/** The rows up to `end` are data, but for the `dropped`. Those from `end` on are data only if more follows. */
export interface DataRows {
  readonly end: number;
  readonly dropped: readonly number[];
}

type Role = 'data' | 'empty' | 'header' | 'note' | 'other header';

/** A comment, a label with its value, or a sentence: of five words, or in a script that has no spaces. */
const NOTE = /^(#|```)|: |(\S+\s+){4}|[。、，：]|[^\s -ԯ]{12}/;

const encoder = new TextEncoder();

function oddRows(text: IndexedText, { width, longest, header, probes }: RowShape): Int32Array {
  const { runtime } = text;
  const name = encoder.encode(header[probes[1]] ?? '').subarray(0, 8);
  const word = name.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
  // No cell has the word 1 under an empty mask.
  const [wanted, mask] = name.length > 0 ? [word, (1n << BigInt(8 * name.length)) - 1n] : [1n, 0n];
  const out = runtime.reserve(4 * text.rows);
  const found = runtime.kernel('findOddRows')(text.index, out, text.rows, width, longest, ...probes, wanted, mask);
  return runtime.i32.slice(out / 4, out / 4 + found);
}

/** The columns of a row's first two filled cells. */
function firstFilled(cell: (column: number) => string, width: number): number[] {
  const filled: number[] = [];
  for (let column = 0; column < width && filled.length < 2; column++) if (cell(column) !== '') filled.push(column);
  return filled;
}

function roleOf(text: IndexedText, shape: RowShape, row: number, afterGap: boolean): Role {
  const raw = text.rawRow(row);
  const cell = (column: number): string => unquoted(raw[column] ?? '').trim();
  if (shape.width === 1 && raw.length === 1) return raw[0].trim() === '' ? 'empty' : 'data';
  if (raw.every((_, column) => (column === 0 ? cell(0) === '' : isMissingText(cell(column))))) return 'empty';
  if (raw.length === shape.header.length && shape.header.every((name, column) => cell(column) === name))
    return 'header';
  if (raw[0].startsWith('# ')) return 'note';
  const filled = firstFilled(cell, raw.length);
  const isShort = raw.length < shape.width;
  if (filled.length === 1 && shape.width > 1) {
    const lone = cell(filled[0]).slice(0, 200);
    const misplaced = isShort || shape.typed.includes(filled[0]);
    if (afterGap && misplaced && isWord(lone) && /\p{L}\s+\p{L}/u.test(lone)) return 'note';
    // In a column of text, a row without other values may well be data, unless it needs a time.
    return (misplaced || afterGap || shape.hasTimes) && NOTE.test(lone) && !isTimeText(lone) ? 'note' : 'data';
  }
  if (!afterGap) return 'data';
  const named = raw.length === shape.width ? shape.typed : [...raw.keys()];
  const names = named.map(cell).filter((name, i) => name !== '' || i > 0);
  return names.length >= 2 && names.every(isWord) ? 'other header' : 'data';
}

function misshapen(text: IndexedText, { width, longest }: RowShape, row: number): Fault | undefined {
  const count = text.widthOf(row);
  if (count === width) return undefined;
  const cells = text.rawRow(row).map((raw) => unquoted(raw).trim());
  if (count > width && count <= longest && cells.slice(width).join('') === '') return undefined;
  const problem = `the row has ${count} ${count === 1 ? 'cell' : 'cells'}, but there are ${width} columns`;
  return { kind: 'row', linesBefore: text.linesBefore(row), problem: `${problem}: ${quoted(cells.join(' | '))}` };
}

/** The rows of data in a text, or the first fault. */
export function findDataRows(text: IndexedText, shape: RowShape): DataRows | Fault {
  const dropped: number[] = [];
  /** The roles of the rows since the last row of data. */
  const waiting: Role[] = [];
  let hasGap = false;
  const odd = oddRows(text, shape);
  for (let next = 0, row = odd[0]; row < text.rows; ) {
    const role = roleOf(text, shape, row, hasGap);
    if (role === 'data' || role === 'other header') {
      const first = row - waiting.length;
      const title = hasGap ? waiting.indexOf('note', waiting.indexOf('empty')) : -1;
      if (title >= 0 || role !== 'data')
        return { kind: 'second table', linesBefore: text.linesBefore(title >= 0 ? first + title : row) };
      for (const [i, earlier] of [...waiting.splice(0), role].entries()) {
        // In a lone column, an empty row above a value is a missing value.
        const isDropped =
          earlier === 'header' || (earlier === 'empty' && (shape.width > 1 || text.widthOf(first + i) > 1));
        if (isDropped) dropped.push(first + i);
        const fault = isDropped ? undefined : misshapen(text, shape, first + i);
        if (fault) return fault;
      }
      hasGap = false;
    } else {
      waiting.push(role);
      hasGap ||= role === 'empty';
    }
    while (odd[next] <= row) next++;
    row = waiting.length > 0 ? row + 1 : odd[next];
  }
  return { end: text.rows - waiting.length, dropped };
}
