// All segments of a text column share one dictionary. New strings are appended to it in place, so that a change costs
// nothing for the strings that are already there. Earlier generations see a longer dictionary, and the same codes.

import { Column } from '../../data/column.js';
import { type Part, total } from '../../runtime/panel/panel.js';
import type { Edits } from './edits.js';
import { chunkIfReadable, mapColumns, type Rows } from './rows.js';

type Dictionary = readonly string[];

/** Collecting unused strings reads every row, so it waits for this many new ones, and for one in every 64 rows. */
const LEAST_COLLECTED = 256;

const indexes = new WeakMap<Dictionary, Map<string, number>>();
/** The dictionaries that may grow, each with its first length. Any other may belong to a user's table. */
const firstLengths = new WeakMap<Dictionary, number>();

/** The code of each string in a dictionary. */
export function codesOf(dictionary: Dictionary): Map<string, number> {
  if (!indexes.has(dictionary)) indexes.set(dictionary, new Map(dictionary.map((text, code) => [text, code])));
  return indexes.get(dictionary) as Map<string, number>;
}

/** The same rows with a new dictionary for one column. `recode` gives each old code's new one, if they differ. */
function withDictionary(rows: Rows, name: string, dictionary: string[], recode?: Int32Array): Rows {
  firstLengths.set(dictionary, dictionary.length);
  const replaced = (parts: readonly Part[]): Part[] =>
    mapColumns(parts, (column, of) => {
      const chunk = of === name && chunkIfReadable(column);
      if (!chunk) return column;
      const values = recode ? (chunk.values as Int32Array).map((code) => recode[code]) : chunk.values;
      return new Column(column.type, [{ ...chunk, values, dictionary }]);
    });
  return {
    ...rows,
    idPartitions: rows.idPartitions.map(({ ids, parts }) => ({ ids, parts: replaced(parts) })),
    deltas: replaced(rows.deltas),
    dictionaries: new Map(rows.dictionaries).set(name, dictionary),
  };
}

/** The same rows, without the strings of one column that no row has any longer, if enough may have gathered. */
function collected(rows: Rows, name: string): Rows {
  const old = rows.dictionaries.get(name) as Dictionary;
  const allowed = 2 * (firstLengths.get(old) as number) + LEAST_COLLECTED;
  if (old.length <= allowed || old.length <= allowed + total(rows.lengths) / 64) return rows;
  const used = new Uint8Array(old.length);
  for (const { segment, starts, counts } of [...rows.idPartitions.flatMap(({ parts }) => parts), ...rows.deltas]) {
    const codes = (chunkIfReadable(segment.columns.get(name))?.values ?? []) as Int32Array;
    for (const [series, start] of starts.entries()) {
      for (let row = start; row < start + counts[series]; row++) used[codes[row]] = 1;
    }
  }
  const dictionary: string[] = [];
  const recode = Int32Array.from(old, (text, code) => (used[code] ? dictionary.push(text) - 1 : 0));
  return withDictionary(rows, name, dictionary, recode);
}

/** The same rows, with dictionaries that have all of the edits' strings. If `temporary`, the old ones do not grow. */
export function withStringsOf(before: Rows, { cells }: Edits, { temporary = false }): Rows {
  let rows = before;
  for (const [name, old] of before.dictionaries) {
    const texts = cells.get(name)?.filter((cell) => typeof cell === 'string') ?? [];
    if (texts.every((text) => codesOf(old).has(text))) continue;
    rows = firstLengths.has(old) && !temporary ? collected(rows, name) : withDictionary(rows, name, [...old]);
    const dictionary = rows.dictionaries.get(name) as string[];
    const codes = codesOf(dictionary);
    for (const text of texts) if (!codes.has(text)) codes.set(text, dictionary.push(text) - 1);
  }
  return rows;
}
