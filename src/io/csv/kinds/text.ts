import { withoutGuard } from '../formula-guard.js';
import { type CellText, meaningsOf } from './cell-text.js';
import type { CsvCells, Format, Reading } from './format.js';

/** Cells as positions in a list of strings, in which null stands for a missing value. */
export interface TextPart {
  readonly codes: Int32Array;
  readonly strings: readonly (string | null)[];
}

/**
 * The format of text. Where a file has quotes only as needed, they keep spaces and make empty text. Where it has them
 * around everything, they mean nothing.
 */
export function textFormat(quotesAll: boolean): Format {
  return { kind: 'text', styles: [quotesAll ? 'trimmed' : 'exact'] };
}

/** Only an empty cell is missing: NA is a ticker, and a country. */
function stringOf(text: string, isExact: boolean): string | null {
  // ="0700" is how exports keep a spreadsheet from dropping the zero. Fixed-width ones pad with NUL.
  const bare = isExact ? text : text.replaceAll('\0', '').trim();
  if (bare === '' && !isExact) return null;
  // Slicing makes a copy, where the text itself is a view that would keep its neighbours in memory.
  return ` ${withoutGuard(bare.replace(/^="([^"]*)"$/, '$1')).normalize()}`.slice(1);
}

/** Text. */
export function readText(cells: CsvCells, style: string): Reading<TextPart> {
  const { codes, texts } = cells.distinct();
  return {
    style,
    part: {
      codes,
      strings: meaningsOf(texts, cells.missing, `text ${style}`, ({ text, isQuoted }) =>
        stringOf(text, isQuoted && style === 'exact'),
      ),
    },
  };
}

/** Cells that were read as text before their kind was known. */
export function cellsOfText({ codes, strings }: TextPart): CsvCells {
  const texts = strings.map((text): CellText => ({ text: text ?? '', isQuoted: false }));
  const cellsAt = (own: Int32Array): CsvCells => ({
    count: own.length,
    missing: [],
    at: (rows) => cellsAt(Int32Array.from(rows, (row) => own[row])),
    distinct() {
      const positions = new Map<number, number>();
      const codes = own.map((code) => positions.get(code) ?? positions.set(code, positions.size).size - 1);
      return { codes, texts: Array.from(positions.keys(), (code) => texts[code]) };
    },
    plainNumbers: () => ({ values: new Float64Array(own.length), others: own.map((_, row) => row), firstMarked: -1 }),
  });
  return cellsAt(codes);
}
