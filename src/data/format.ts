import { Column } from './column.js';
import { BIGINT, INTEGER, isNumeric, isTemporal } from './data-type.js';
import { formatIsoTime, NS_PER_DAY, stepOf } from './time/time.js';

/** Every cell as exact text, or null. Times are in ISO 8601, and are bare dates if all of them fall at midnight UTC. */
export function cellTexts(column: Column<unknown>): (string | null)[] {
  const { type } = column;
  if (!isTemporal(type)) return column.toValues().map((cell) => (cell === null ? null : String(cell)));
  // Times repeat from id to id, so each is spelt once.
  const stored = new Column<number | bigint>(type.kind === 'date' ? INTEGER : BIGINT, column.chunks).toValues();
  const distinct = [...new Set(stored)].filter((time) => time !== null);
  const daily = distinct.every((time) => (BigInt(time) * stepOf(type)) % NS_PER_DAY === 0n);
  const texts = new Map(distinct.map((time) => [time, formatIsoTime(type, time).split(daily ? 'T' : ' ')[0]]));
  return stored.map((time) => texts.get(time as number) ?? null);
}

/** Control characters would let a cell move the cursor or recolour a terminal. */
function visible(text: string): string {
  return text.replace(/\p{Cc}/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Numbers to about six digits, with as many decimals in each row, so that the points line up. */
export function roundedTexts(numbers: readonly (number | null)[]): (string | null)[] {
  const plain = (value: number): boolean => value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e21);
  const decimalsOf = (value: number): number => String(Number(value.toPrecision(6))).split('.')[1]?.length ?? 0;
  const decimals = numbers.reduce((most: number, value) => {
    if (most === 6 || value === null || !plain(value)) return most;
    const wanted = Number.isInteger(value) ? 0 : Math.max(decimalsOf(value), Math.abs(value) >= 1e4 ? 2 : 0);
    return Math.max(most, Math.min(wanted, 6));
  }, 0);
  return numbers.map((value) => {
    if (value === null) return null;
    const fits = plain(value) || (Math.abs(value) < 1 && Number(value.toFixed(decimals)) === value);
    return fits ? value.toFixed(decimals) : Number(value.toPrecision(6)).toExponential();
  });
}

/** Columns as aligned text, with at most `maxRows` rows, taken from both ends. */
export function formatTable(columns: ReadonlyMap<string, Column>, numRows: number, maxRows: number): string {
  const cut = numRows > maxRows;
  const [head, tail] = cut ? [Math.ceil(maxRows / 2), Math.floor(maxRows / 2)] : [numRows, 0];
  const printed = Array.from(columns, ([name, column]) => {
    const shown = [column.slice(0, head), column.slice(numRows - tail)];
    const texts =
      column.type.kind === 'float'
        ? roundedTexts(shown.flatMap((part) => part.toValues() as (number | null)[]))
        : shown.flatMap(cellTexts);
    const cells = [name, ...texts].map((text) => visible(text ?? 'null'));
    if (cut) cells.splice(head + 1, 0, '…');
    const width = cells.reduce((most, cell) => Math.max(most, cell.length), 0);
    cells.splice(1, 0, '─'.repeat(width));
    return cells.map((cell) => (isNumeric(column.type) ? cell.padStart(width) : cell.padEnd(width)));
  });
  const lines = (printed[0] ?? []).map((_, line) =>
    printed
      .map((cells) => cells[line])
      .join('  ')
      .trimEnd(),
  );
  if (cut || numRows === 0) lines.push(`${numRows.toLocaleString('en-US')} rows`);
  return lines.join('\n');
}
