// CSV to typed columns: time beside other readers, and peak memory. The suite `files` times whole queries.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { fromCSV } from 'arquero';
import pl from 'nodejs-polars';
import { readCsv, toCsv } from '../../dist/io.js';
import { assertClose, compare, quick, report, selected, temporaryFolder } from '../harness.mjs';
import { market } from '../market.mjs';

const root = join(import.meta.dirname, '../..');
const folder = temporaryFolder();
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });

const HEADER = ['Ticker', 'Date', 'Open', 'High', 'Low', 'Close', 'Volume'];
const DAYS = 2500;

function barRows(series, days, seed) {
  const { id, date, Open, High, Low, Close, Volume } = market(series, days, seed);
  const dates = date.slice(0, days).map((day) => day.toISOString().slice(0, 10));
  const prices = (row) => [Open, High, Low, Close].map((column) => column[row].toFixed(4));
  return id.map((name, row) => [name, dates[row % days], ...prices(row), String(Volume[row])]);
}

/** A generated file of bars in long form. Blocks of 40 series repeat under other ids. */
function barFile(name, rows, spell = (row) => row.join(',')) {
  const path = join(folder, `${name}.csv`);
  if (existsSync(path)) return path;
  const block = barRows(Math.min(40, rows / DAYS), DAYS).map(spell);
  const text = `${block.join('\n')}\n`;
  writeFileSync(path, `${HEADER.join(',')}\n`);
  for (let done = 0; done < rows; done += block.length)
    appendFileSync(path, text.replaceAll('S00', `S${done / block.length}_`));
  return path;
}

const ours = (path) => async () => (await readCsv({ path })).collect();
const sameCloses = (closesOf) => (table, theirs) => assertClose(table.column('Close').toArray(), closesOf(theirs));
const arquero = (path) => ({
  run: () => fromCSV(readFileSync(path, 'utf8')),
  check: sameCloses((table) => table.array('Close')),
  target: 2,
});
const polars = (path) => ({
  run: () => pl.readCSV(path, { tryParseDates: true }),
  check: sameCloses((frame) => frame.getColumn('Close').toArray()),
});

const million = quick ? 5000 : 1e6;
const effort = { iterations: 3 };

if (selected('read 1 million rows')) {
  const path = barFile('bars', million);
  const connection = await (await DuckDBInstance.create()).connect();
  const duckdb = {
    run: () => connection.run(`CREATE OR REPLACE TABLE bars AS FROM read_csv('${path}')`),
    check: async (table) =>
      sameCloses(([closes]) => closes)(table, (await connection.runAndReadAll('SELECT Close FROM bars')).getColumns()),
  };
  const peers = { Arquero: arquero(path), Polars: polars(path), DuckDB: duckdb };
  await compare('read 1 million rows', { rows: million, ours: ours(path), peers, ...effort });
}

const shapes = {
  'read quoted cells': (row) => row.map((cell) => `"${cell}"`).join(','),
  'read distinct timestamps': ([id, , ...rest], row) =>
    [id, new Date(1.7e12 + 1237 * row).toISOString(), ...rest].join(','),
  'read 17-digit numbers': (row) => row.map((cell, i) => (i > 1 ? cell / 3 : cell)).join(','),
};
for (const [name, spell] of Object.entries(shapes).filter(([title]) => selected(title))) {
  const path = barFile(name, quick ? million : 1e5, spell);
  await compare(name, { rows: quick ? million : 1e5, ours: ours(path), peers: { Arquero: arquero(path) }, ...effort });
}

// Each in a fresh process, run once: peak memory is a figure of the process, and a file is usually read once.
const timed = (imports, work, summary) => `${imports}; const start = performance.now(); const table = ${work};
  const ms = performance.now() - start, peak = process.resourceUsage().maxRSS * 1024;
  console.log(JSON.stringify({ ms, peak, ${summary} }))`;
const OURS = timed(
  "import { readCsv } from './dist/io.js'",
  'await (await readCsv({ path: process.argv[1] })).collect()',
  `sum: table.column('Close').toArray().reduce((a, b) => a + b),
   bytes: [...table.columns.values()].flatMap(({ chunks }) => chunks).reduce((sum, { values }) => sum + values.byteLength, 0)`,
);
// The file is longer than the longest string, so Arquero streams it.
const ARQUERO = timed(
  "import { loadCSV } from './bench/node_modules/arquero/src/index.js'",
  'await loadCSV(process.argv[1])',
  "sum: table.array('Close').reduce((a, b) => a + b)",
);
// On Linux a child's peak starts at its parent's size, so a small process stands between.
const LAUNCHER = "child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' })";
const fresh = (...args) => JSON.parse(node('-e', LAUNCHER, '--', '--input-type=module', ...args));
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
for (const [size, rows] of [
  ['1 million', million],
  ['10 million', 10 * million],
]) {
  const [memory, cold] = [`peak memory, ${size} rows`, `first read, ${size} rows`];
  if (!selected(memory) && !selected(cold)) continue;
  const path = barFile(rows === million ? 'bars' : 'more', rows);
  const { ms, peak, bytes, sum } = fresh('-e', OURS, path);
  const budget = 2 * bytes + 1e8;
  const verdict = `${peak < budget ? 'within' : 'MISSES'} ${megabytes(budget)}`;
  const sizes = `${megabytes(bytes)} of columns from a file of ${megabytes(statSync(path).size)}`;
  report(memory, `${megabytes(peak)} for ${sizes}, ${verdict}; ${Math.round(ms)} ms`, { rows, ms, peak, bytes });
  if (!selected(cold)) continue;
  const theirs = fresh('--max-old-space-size=8000', '-e', ARQUERO, path);
  assertClose([sum], [theirs.sum]);
  const ratio = theirs.ms / ms;
  const text = `${Math.round(ms)} ms | Arquero ${Math.round(theirs.ms)} ms and ${megabytes(theirs.peak)}, ${ratio.toPrecision(3)}×`;
  report(cold, `${text}${ratio < 2 && !quick ? ', MISSES 2×' : ''}`, { rows, ms, ratios: { Arquero: ratio } });
}

if (selected('write CSV')) {
  const path = barFile('written', quick ? million : 1e5);
  const [table, theirs] = [await ours(path)(), arquero(path).run()];
  const check = async (...texts) => assertClose(...texts.map((text) => fromCSV(text).array('Close')));
  const peers = { Arquero: { run: () => theirs.toCSV(), check } };
  await compare('write CSV', { rows: table.numRows, ours: () => toCsv(table), peers, ...effort });
}
