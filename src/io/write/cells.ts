import { type Chunk, isMissing } from '../../data/chunk.js';
import { Column, cellOf } from '../../data/column.js';
import { isTemporal } from '../../data/data-type.js';
import type { Table } from '../../data/table.js';
import { formatIsoTime, NS_PER_DAY, stepOf } from '../../data/time/time.js';
import { batchesOf } from './batches.js';

const BATCH_CELLS = 1 << 14;
const MOST_REMEMBERED = 40_000;

/** How a text format spells cells. */
export interface Spelling {
  readonly missing: string;
  /** `whole` tells whether the column has only whole numbers. */
  number(value: number, whole: boolean): string;
  /** By default, its digits. */
  bigint?(value: bigint): string;
  text(value: string): string;
  /** Takes ISO 8601. */
  time(value: string): string;
}

/** The text of one cell, with its column's prefix. */
type Speller = (chunk: Chunk, row: number) => string;

function isDaily({ type, chunks }: Column): boolean {
  if (type.kind === 'date') return true;
  const perDay = NS_PER_DAY / stepOf(type);
  for (const chunk of chunks) {
    const values = chunk.values as BigInt64Array;
    for (let row = 0; row < values.length; row++)
      if (values[row] % perDay !== 0n && !isMissing(chunk, row)) return false;
  }
  return true;
}

function isWhole({ chunks }: Column): boolean {
  for (const { values } of chunks) {
    for (let row = 0; row < values.length; row++) {
      if (!Number.isSafeInteger(values[row]) && !Number.isNaN(values[row])) return false;
    }
  }
  return true;
}

/** Ids and dates recur, so each is spelt once. */
function remembering<K>(prefix: string, spell: (key: K) => string): (key: K) => string {
  const known = new Map<K, string>();
  return (key) => {
    let text = known.get(key);
    if (text !== undefined) return text;
    // Joining makes a flat string, where adding would leave a tree to be walked at each use.
    text = [prefix, spell(key)].join('');
    if (known.size < MOST_REMEMBERED) known.set(key, text);
    return text;
  };
}

function spellerFor(column: Column, spelling: Spelling, prefix: string): Speller {
  const { type } = column;
  if (isTemporal(type)) {
    const daily = isDaily(column);
    const spell = remembering(prefix, (stored: number | bigint) => {
      const text = formatIsoTime(type, stored);
      return spelling.time(daily ? text.replace(/T.*/, '') : text);
    });
    return ({ values }, row) => spell(values[row]);
  }
  if (type.kind === 'float') {
    const whole = isWhole(column);
    return ({ values }, row) => prefix + spelling.number(values[row] as number, whole);
  }
  const { bigint } = spelling;
  if (type.kind === 'bigint' && bigint) return ({ values }, row) => prefix + bigint(values[row] as bigint);
  if (type.kind !== 'string') return (chunk, row) => `${prefix}${cellOf(type, chunk, row)}`;
  const spell = remembering(prefix, spelling.text);
  return ({ values, dictionary = [] }, row) => spell(dictionary[values[row] as number]);
}

/** The rows as text, a batch at a time. Each cell follows its column's prefix, and `end` follows each row. */
export function spellRows(
  table: Table,
  spelling: Spelling,
  prefixes: readonly string[],
  end: string,
): Iterable<string> {
  // A column that cannot be read fails here, before any text is given out.
  const columns = Array.from(table.columns.values(), ({ type, chunks }) => new Column(type, chunks));
  const spellers = columns.map((column, i) => spellerFor(column, spelling, prefixes[i]));
  const blanks = prefixes.map((prefix) => prefix + spelling.missing);
  return (function* () {
    if (table.numRows === 0 || columns.length === 0) return;
    for (const { rows, chunks } of batchesOf(columns, table.numRows, Math.ceil(BATCH_CELLS / columns.length))) {
      const lines = new Array<string>(rows);
      for (let row = 0; row < rows; row++) {
        let line = '';
        for (let i = 0; i < chunks.length; i++)
          line += isMissing(chunks[i], row) ? blanks[i] : spellers[i](chunks[i], row);
        lines[row] = line + end;
      }
      yield lines.join('');
    }
  })();
}
