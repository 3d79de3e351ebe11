import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { random } from '../../bench/market.mjs';

const FIELDS = ['open', 'high', 'low', 'close', 'volume'];
const columnsOf = (rows) => Object.fromEntries(FIELDS.map((name, i) => [name, rows.map((row) => row[i])]));

/** A generated random walk, with gaps between its bars, rounded to so many decimals. */
function walk({ seed, start, decimals }) {
  const next = random(seed);
  let close = start;
  const rows = Array.from({ length: 2000 }, () => {
    const open = close * (1 + 0.01 * (next() - 0.5));
    close = open * (1 + 0.04 * (next() - 0.5)) + 0.002 * (start - close);
    const high = Math.max(open, close) * (1.001 + 0.01 * next());
    const low = Math.min(open, close) * (0.999 - 0.01 * next());
    const prices = [open, high, low, close].map((price) => Number(price.toFixed(decimals)));
    return [...prices, Math.round(1e5 + 1e6 * next())];
  });
  return columnsOf(rows);
}

/** Generated bars, by what they are for. */
export const GENERATED = {
  'generated, unrounded': walk({ seed: 1, start: 100, decimals: 14 }),
  'generated, with three decimals and many ties': walk({ seed: 2, start: 1.5, decimals: 3 }),
};

/** The bars of one in `every` of a folder's files, which have Yahoo's columns. */
export function barsIn(folder, { every = 8 } = {}) {
  const files = readdirSync(folder).filter((_, i) => i % every === 0);
  return Object.fromEntries(
    files.map((file) => {
      const [header, ...lines] = readFileSync(join(folder, file), 'utf8').trim().split('\n');
      const positions = FIELDS.map((name) => header.trim().toLowerCase().split(',').indexOf(name));
      const rows = lines.map((line) => line.split(',')).map((cells) => positions.map((at) => Number(cells[at])));
      return [file, columnsOf(rows.filter((row) => row.every(Number.isFinite)))];
    }),
  );
}
