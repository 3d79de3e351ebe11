/** The text of a distinct cell, with the last meaning that was worked out for it. */
export interface CellText {
  /** Without its quotes, if it had any, and otherwise as written. */
  readonly text: string;
  readonly isQuoted: boolean;
  readAs?: object;
  meaning?: unknown;
}

const EMPTY: CellText = { text: '', isQuoted: false };
const MOST_PURPOSES = 1000;

/** One object for each purpose, since objects compare faster than strings. */
const purposes = new Map<string, object>();

/** Where a cell's opening quote is, or -1. */
function quoteIn(raw: string): number {
  let at = 0;
  while (raw.charCodeAt(at) === 32) at++;
  return raw.charCodeAt(at) === 34 ? at : -1;
}

/** A cell as it is written, without its quotes if it has any. */
export function unquoted(raw: string): string {
  const quote = quoteIn(raw);
  return quote < 0 ? raw : raw.slice(quote + 1, raw.lastIndexOf('"')).replaceAll('""', '"');
}

/** A cell as it is written. */
export function cellTextOf(raw: string): CellText {
  return { text: unquoted(raw), isQuoted: quoteIn(raw) >= 0, readAs: undefined, meaning: undefined };
}

/**
 * What `interpret` makes of each text, which it is asked only once for each `purpose`. A cell that is among `missing`
 * is read as an empty one. Undefined stands for a misfit, and ends the list.
 */
export function meaningsOf<T>(
  texts: readonly CellText[],
  missing: readonly string[],
  purpose: string,
  interpret: (cell: CellText) => T,
): T[] {
  const key = JSON.stringify([purpose, missing]);
  if (purposes.size > MOST_PURPOSES) purposes.clear();
  const readAs = purposes.get(key) ?? {};
  purposes.set(key, readAs);
  const meanings = new Array<T>(texts.length);
  for (let i = 0; i < texts.length; i++) {
    const cell = texts[i];
    if (cell.readAs !== readAs) {
      cell.meaning = interpret(missing.length > 0 && missing.includes(cell.text.trim()) ? EMPTY : cell);
      cell.readAs = readAs;
    }
    meanings[i] = cell.meaning as T;
    if (cell.meaning === undefined) return meanings.slice(0, i + 1);
  }
  return meanings;
}
