// Generated files of daily bars, as vendors deliver them.
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { market } from './market.mjs';

const FIELDS = ['Date', 'Open', 'High', 'Low', 'Close', 'Volume'];
/** Spelling numbers takes longer than any reader does, so this many walks are spelt, and each id starts one elsewhere. */
const WALKS = 100;

/** Gives the date of a day, and the cells that follow it in one series' row. */
function barsOf(series, days, { digits, quoted }) {
  const length = days + Math.ceil(series / WALKS);
  const { Open, High, Low, Close, Volume } = market(WALKS, length, 1, { labels: false });
  const cell = (text) => (quoted ? `"${text}"` : text);
  const price = (value) => cell(digits === 17 ? String(value) : value.toFixed(digits));
  const bars = Array.from(Volume, (volume, i) =>
    [...[Open[i], High[i], Low[i], Close[i]].map(price), cell(volume)].join(','),
  );
  const dates = Array.from({ length: days }, (_, day) =>
    cell(new Date(Date.UTC(2010, 0, 1 + day)).toISOString().slice(0, 10)),
  );
  return { cell, rowOf: (id, day) => `${dates[day]},${bars[(id % WALKS) * length + Math.floor(id / WALKS) + day]}\n` };
}

const tickerOf = (id) => `S${String(id).padStart(4, '0')}`;

/** Writes one file in long form, in order of `'id'` or of `'date'`. */
export function writeLongFile(path, series, days, { order, digits = 4, quoted = false }) {
  const { cell, rowOf } = barsOf(series, days, { digits, quoted });
  const tickers = Array.from({ length: series }, (_, id) => `${cell(tickerOf(id))},`);
  const file = openSync(path, 'w');
  writeSync(file, `${['Ticker', ...FIELDS].map(cell).join(',')}\n`);
  const [outer, inner] = order === 'id' ? [series, days] : [days, series];
  for (let a = 0; a < outer; a++) {
    let text = '';
    for (let b = 0; b < inner; b++) text += order === 'id' ? tickers[a] + rowOf(a, b) : tickers[b] + rowOf(b, a);
    writeSync(file, text, null, 'latin1');
  }
  closeSync(file);
}

/** Writes a folder with a file for each ticker. */
export function writeFolder(path, series, days) {
  const { rowOf } = barsOf(series, days, { digits: 4 });
  mkdirSync(path);
  for (let id = 0; id < series; id++) {
    const rows = Array.from({ length: days }, (_, day) => rowOf(id, day));
    writeFileSync(join(path, `${tickerOf(id)}.csv`), `${FIELDS.join(',')}\n${rows.join('')}`, 'latin1');
  }
}
