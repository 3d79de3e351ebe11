import { Column } from '../../data/column.js';
import { type Part, total } from '../../runtime/panel/panel.js';
import type { Edits } from './edits.js';
import { chunkIfReadable, mapColumns, type Rows } from './rows.js';

type Dictionary = readonly string[];

/** A sweep reads every row, so it waits for at least this many new texts, and for one in every 64 rows. */
const LEAST_SWEPT = 256;

const known = new WeakMap<Dictionary, Map<string, number>>();
/** For a dictionary that has grown, its length at the last sweep. */
const sweptLengths = new WeakMap<Dictionary, number>();

/** The code of each text in a dictionary. */
export function codesOf(dictionary: Dictionary): Map<string, number> {
  if (!known.has(dictionary)) known.set(dictionary, new Map(dictionary.map((text, code) => [text, code])));
  return known.get(dictionary) as Map<string, number>;
}

/** The same rows with another dictionary for one column. `recode` gives each old code's new one, if they differ. */
function withDictionary(rows: Rows, name: string, dictionary: Dictionary, recode?: Int32Array): Rows {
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

/** The same rows, without the texts of one column that no row has any longer, if enough may have gathered. */
function swept(rows: Rows, name: string): Rows {
  const old = rows.dictionaries.get(name) as Dictionary;
  const allowed = 2 * (sweptLengths.get(old) ?? old.length) + LEAST_SWEPT;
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

/** The same rows, with dictionaries that have all of the edits' text. */
export function withTextsOf(before: Rows, { cells }: Edits): Rows {
  let rows = before;
  for (const [name, given] of before.dictionaries) {
    const texts = cells.get(name)?.filter((cell) => typeof cell === 'string') ?? [];
    if (texts.every((text) => codesOf(given).has(text))) continue;
    rows = swept(rows, name);
    const old = rows.dictionaries.get(name) as Dictionary;
    // The index passes to the grown dictionary, so that it is neither built again nor kept for each generation.
    const [dictionary, codes] = [[...old], codesOf(old)];
    known.delete(old);
    for (const text of texts) if (!codes.has(text)) codes.set(text, dictionary.push(text) - 1);
    known.set(dictionary, codes);
    sweptLengths.set(dictionary, sweptLengths.get(old) ?? old.length);
    rows = withDictionary(rows, name, dictionary);
  }
  return rows;
}
