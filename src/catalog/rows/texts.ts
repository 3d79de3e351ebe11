import { Column } from '../../column/column.js';
import type { Edits } from './edits.js';
import { chunkIfReadable } from './gather.js';
import { mapColumns, type Rows } from './rows.js';

const known = new WeakMap<readonly string[], ReadonlyMap<string, number>>();

/** The code of each text in a dictionary. */
export function codesOf(dictionary: readonly string[]): ReadonlyMap<string, number> {
  if (!known.has(dictionary)) known.set(dictionary, new Map(dictionary.map((text, code) => [text, code])));
  return known.get(dictionary) as ReadonlyMap<string, number>;
}

/** The same rows, with dictionaries that have all of the edits' text. Those only grow, so no code changes. */
export function withTextsOf(rows: Rows, { cells }: Edits): Rows {
  const grown = new Map<string, readonly string[]>();
  for (const [name, dictionary] of rows.dictionaries) {
    const added = cells.get(name)?.filter((cell) => typeof cell === 'string' && !codesOf(dictionary).has(cell));
    if (added?.length) grown.set(name, [...dictionary, ...new Set(added as string[])]);
  }
  if (grown.size === 0) return rows;
  const regrown = (column: Column, name: string): Column => {
    const chunk = grown.has(name) && chunkIfReadable(column);
    return chunk ? new Column(column.type, [{ ...chunk, dictionary: grown.get(name) }]) : column;
  };
  return {
    ...rows,
    blocks: rows.blocks.map(({ ids, parts }) => ({ ids, parts: mapColumns(parts, regrown) })),
    tails: mapColumns(rows.tails, regrown),
    dictionaries: new Map([...rows.dictionaries, ...grown]),
  };
}
