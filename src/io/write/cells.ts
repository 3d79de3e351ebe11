import { type Chunk, isMissing } from '../../column/chunk.js';
import { type Column, cellOf } from '../../column/column.js';
import { isTemporal } from '../../column/data-type.js';
import type { Table } from '../../column/table.js';
import { formatIsoTime, NS_PER_DAY, stepOf } from '../../column/time.js';

const BATCH_CELLS = 1 << 14;
const MOST_REMEMBERED = 40_000;

/** How a text format spells cells. */
export interface Spelling {
  readonly missing: string;
  /** `whole` tells whether the column has only whole numbers. */
  number(value: number, whole: boolean): string;
  text(value: string): string;
  /** Takes ISO 8601. */
  time(value: string): string;
}

function isDaily({ type, chunks }: Column): boolean {
  const perDay = NS_PER_DAY / stepOf(type);
  const daily = (chunk: Chunk): boolean =>
    (chunk.values as BigInt64Array).every((stored, row) => stored % perDay === 0n || isMissing(chunk, row));
  return type.kind === 'date' || chunks.every(daily);
}

/** Ids and dates recur, so each is spelt once. */
function remembering<K>(spell: (key: K) => string): (key: K) => string {
  const known = new Map<K, string>();
  return (key) => {
    let text = known.get(key);
    if (text === undefined) {
      text = spell(key);
      if (known.size < MOST_REMEMBERED) known.set(key, text);
    }
    return text;
  };
}

function spellerFor(column: Column, spelling: Spelling): (chunk: Chunk, row: number) => string {
  const { type } = column;
  if (isTemporal(type)) {
    const daily = isDaily(column);
    const spell = remembering((stored: number | bigint) => {
      const text = formatIsoTime(type, stored);
      return spelling.time(daily ? text.replace(/T.*/, '') : text);
    });
    return (chunk, row) => spell(chunk.values[row]);
  }
  if (type.kind === 'float') {
    const isWhole = (value: number): boolean => Number.isSafeInteger(value) || Number.isNaN(value);
    const whole = column.chunks.every(({ values }) => (values as Float64Array).every(isWhole));
    return (chunk, row) => spelling.number(chunk.values[row] as number, whole);
  }
  if (type.kind !== 'string') return (chunk, row) => String(cellOf(type, chunk, row));
  const spell = remembering(spelling.text);
  return (chunk, row) => spell(cellOf(type, chunk, row) as string);
}

/** The rows as text, a batch at a time. Each cell follows its column's prefix, and `end` follows each row. */
export function spellRows(
  table: Table,
  spelling: Spelling,
  prefixes: readonly string[],
  end: string,
): Iterable<string> {
  const columns = [...table.columns.values()];
  // A column that cannot be read fails here, before any text is given out.
  const cursors = columns.map((column) => ({
    chunks: column.chunks,
    chunk: 0,
    row: 0,
    spell: spellerFor(column, spelling),
  }));
  const batchRows = Math.ceil(BATCH_CELLS / Math.max(columns.length, 1));
  return (function* () {
    for (let start = 0; start < table.numRows && columns.length > 0; start += batchRows) {
      // Joining makes one flat string, where adding would leave a tree of small ones for the collector.
      const parts: string[] = [];
      for (let left = Math.min(batchRows, table.numRows - start); left > 0; left--) {
        for (let i = 0; i < cursors.length; i++) {
          const at = cursors[i];
          while (at.row === at.chunks[at.chunk].values.length) [at.chunk, at.row] = [at.chunk + 1, 0];
          const chunk = at.chunks[at.chunk];
          parts.push(prefixes[i], isMissing(chunk, at.row) ? spelling.missing : at.spell(chunk, at.row));
          at.row++;
        }
        parts.push(end);
      }
      yield parts.join('');
    }
  })();
}
