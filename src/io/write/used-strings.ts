import { type Chunk, isValid } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { DictionaryBuilder } from '../../data/dictionary.js';

function markUsed({ values, validity }: Chunk, used: Int32Array): void {
  const codes = values as Int32Array;
  if (validity) for (let row = 0; row < codes.length; row++) used[codes[row]] |= Number(isValid(validity, row));
  else for (let row = 0; row < codes.length; row++) used[codes[row]] = 1;
}

function recoded({ values, validity }: Chunk, recoding: Int32Array): Int32Array {
  const codes = new Int32Array(values.length);
  for (let row = 0; row < codes.length; row++) if (isValid(validity, row)) codes[row] = recoding[values[row] as number];
  return codes;
}

/**
 * A string column with one dictionary, of only the strings that it uses. An IPC file cannot replace a dictionary,
 * and the strings of rows that were filtered out must not travel with the rest.
 */
export function withUsedStrings(column: Column): { column: Column; dictionary: readonly string[] } {
  const recodings = new Map<Chunk['dictionary'], Int32Array>();
  for (const chunk of column.chunks) {
    const used = recodings.get(chunk.dictionary) ?? new Int32Array(chunk.dictionary?.length ?? 0);
    recodings.set(chunk.dictionary, used);
    markUsed(chunk, used);
  }
  const merged = new DictionaryBuilder();
  const unchanged = new Set<Chunk['dictionary']>();
  for (const [strings = [], recoding] of recodings) {
    recoding.set(recoding.map((used, code) => (used ? merged.codeOf(strings[code]) : -1)));
    if (recoding.every((code, i) => code === i || code < 0)) unchanged.add(strings);
  }
  const dictionary = merged.strings;
  const chunks = column.chunks.map((chunk) => {
    // Some readers look up even a missing row's code.
    const keep = unchanged.has(chunk.dictionary) && !chunk.validity;
    const values = keep ? chunk.values : recoded(chunk, recodings.get(chunk.dictionary) as Int32Array);
    return { values, validity: chunk.validity, dictionary };
  });
  return { column: new Column(column.type, chunks), dictionary };
}
