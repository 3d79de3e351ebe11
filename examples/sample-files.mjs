// Writes the manual's generated sample files into the current folder: market.csv, stocks.csv and index.csv.
// Each made-up stock follows the index, and has a drift of its own that lasts.
import { writeFileSync } from 'node:fs';
import { random } from '../bench/market.mjs';

const STOCKS = 40;
const DAYS = 300;

const next = random(7);
const noise = (size) => size * (next() - 0.5);
const dates = Array.from({ length: DAYS }, (_, day) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10));
const moves = dates.map(() => noise(0.02));
const pricesOf = (move, price = 100) => moves.map((market) => (price *= 1 + move(market)).toFixed(2));

const files = { market: ['Symbol,Date,Close,Volume'], stocks: ['Symbol,Sector,Shares'] };
files.index = ['Date,Close', ...pricesOf((market) => market).map((price, day) => `${dates[day]},${price}`)];
for (let stock = 0; stock < STOCKS; stock++) {
  const [symbol, beta, drift, size] = [`S${stock}`, 1 + noise(1), noise(0.003), 1 + 9 * next()];
  files.stocks.push(`${symbol},${['Banks', 'Energy', 'Tech'][stock % 3]},${Math.round(1e6 * size)}`);
  for (const [day, price] of pricesOf((market) => beta * market + drift + noise(0.04)).entries())
    files.market.push(`${symbol},${dates[day]},${price},${Math.round(1e4 * size * (1 + noise(1)))}`);
}
// A file of the same name may be somebody's data, so none is replaced.
for (const [name, lines] of Object.entries(files))
  writeFileSync(`${name}.csv`, `${lines.join('\n')}\n`, { flag: 'wx' });
