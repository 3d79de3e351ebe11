// Checks the built package on real price files: node scripts/check-csv-files.mjs FOLDER
// The files belong to other people, so they are not in the repository. The folder's README gives these readings.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readSeries, toJson } from '../dist/io.js';
import { remediesIn } from '../test/cli/remedies.js';

const folder = process.argv[2];
const CLI = join(import.meta.dirname, '../dist/cli.js');
const checked = new Set();

/** A file's rows by id and time, with lower-case keys. */
async function rowsOf(name, options) {
  checked.add(name);
  const { frame, id, time } = await readSeries({ path: join(folder, name) }, options);
  const lower = (row) => Object.fromEntries(Object.entries(row).map(([key, cell]) => [key.toLowerCase(), cell]));
  const rows = JSON.parse(toJson(await frame.collect())).map((row) => ({
    ...lower(row),
    id: row[id],
    time: row[time],
  }));
  return rows.sort((a, b) => (`${a.id} ${a.time}` < `${b.id} ${b.time}` ? -1 : 1));
}

function query(formula, ...args) {
  const command = [CLI, 'query', formula, ...args, '--format', 'json'];
  return JSON.parse(execFileSync(process.execPath, command, { cwd: folder, encoding: 'utf8' }));
}

const idsOf = (rows) => [...new Set(rows.map(({ id }) => id))];
const on = (rows, day) => rows.filter(({ time }) => time === day);

await assert.rejects(rowsOf('downloads/investing-btc-monthly.csv'), /\{ dates: 'mdy' \}/);
await assert.rejects(rowsOf('downloads/coinmarketcap-semicolon.csv'), /5 columns of times.*\{ time: /);
await assert.rejects(rowsOf('downloads/binance-BTCUSDT-1h-2021-10.csv'), /no header.*\{ columns: /);
await assert.rejects(rowsOf('downloads/nasdaq-2018-tesla.csv'), /line 2: "11:34"/);
const columns = ['time', 'open', 'high', 'low', 'close'];
for (const [name, count, first, last, close, options] of [
  ['yahoo-spy', 92, '2020-09-01', '2021-01-12', 378.769989],
  ['stooq-spx', 3848, '2010-01-04', '2025-04-21', 5158.2],
  ['nasdaq-spx-index', 2520, '2015-04-22', '2025-04-21', 5158.2],
  ['two-digit-year-eurchf', 3994, '2010-01-01', '2025-04-23', 0.9403],
  ['investing-btc-monthly', 177, '2010-08-01', '2025-04-01', 84931.6, { dates: 'mdy' }],
  ['coinmarketcap-semicolon', 127, '2014-09-01', '2025-03-01', 82548.9109608694, { time: 'timeOpen' }],
  ['semicolon-decimal-comma-fx', 258, '2015-12-31', '2016-12-28', 1.04133],
  ['binance-BTCUSDT-1h-2021-10', 744, '2021-10-01T00:00:00.000Z', '2021-10-31T23:00:00.000Z', 61299.8, { columns }],
]) {
  const rows = await rowsOf(`downloads/${name}.csv`, options);
  const newest = rows.at(-1);
  const found = [
    idsOf(rows),
    rows.length,
    rows[0].time,
    newest.time,
    newest.close ?? newest['close/last'] ?? newest.price,
  ];
  assert.deepEqual(found, [[name], count, first, last, close]);
}

const CLEAN = [
  ['2024-03-11', 1210.5, 1458900],
  ['2024-03-12', 1198.25, 980000],
  ['2024-03-13', 1204, 2240000],
  ['2024-03-14', 1231.75, 1010000],
];
for (const name of [
  'clean',
  'abbreviated',
  'dollars',
  'german',
  'null-rows',
  'tabs',
  'three-header-rows',
  'title-rows',
]) {
  const rows = await rowsOf(`saved/${name}.csv`);
  const [close, volume] = name === 'german' ? ['schlusskurs', 'stücke'] : ['close', 'volume'];
  assert.deepEqual(
    rows.map((row) => [row.time, row[close], row[volume]]),
    CLEAN,
    name,
  );
}
await assert.rejects(rowsOf('saved/ambiguous-dates.csv'), /\{ dates: 'dmy' \}/);
await assert.rejects(rowsOf('saved/typo.csv'), /line 3: "11O8.25"/);

/** Runs a query over a file of cases/ in a shell. Gives its newest rows, or else its message and the remedies in that. */
function attempt(name, formula, flags = '') {
  checked.add(`cases/${name}`);
  const command = `"${process.execPath}" "${CLI}" query '${formula}' cases/${name} --format json ${flags}`;
  const { stdout, stderr } = spawnSync(command, { cwd: folder, encoding: 'utf8', shell: true });
  const rows = stderr ? [] : JSON.parse(stdout);
  const follow = (flag) =>
    attempt(name, formula, `${flags} ${remediesIn(stderr).find((remedy) => remedy.startsWith(flag))}`);
  return { message: stderr, values: stderr || rows.map(({ value }) => value), time: rows[0]?.time, follow };
}

const gives = ({ values }, ...expected) => assert.deepEqual(values, expected);
gives(attempt('mt4.csv', 'close').follow('--columns'), 1.17);
for (const name of ['px.csv', 'nse-fields.csv']) assert.match(attempt(name, 'RANK(Close)').message, /no column Close/);
gives(attempt('wide-names.csv', 'Apple'), 173);
assert.match(attempt('wide-names.csv', 'Close').message, /Apple, Microsoft.*--wide/);
gives(attempt('wide-names.csv', 'Close').follow('--wide'), 173, 425.2);
gives(attempt('permno-ticker.csv', 'PRC').follow('--id'), 12, 500);
gives(attempt('yyyymm.csv', 'SMB', '--at 2023-12-31'), 0.5);
assert.deepEqual(
  (await rowsOf('cases/unix-before-1970.csv')).map(({ time }) => time),
  ['1969-12-31', '2024-03-14'],
);
gives(attempt('overlap', 'SMA(close, 3)'), 11);
gives(attempt('bhav.csv', 'CLOSE_PRICE').follow('--id'), 47.5, 350, 12);
gives(attempt('bhav.csv', 'CLOSE_PRICE').follow('--duplicates last'), 350, 12);
gives(attempt('same-time-ticks.csv', 'LAG(bid)').follow('--duplicates first'), 1.1);
gives(attempt('same-time-ticks.csv', 'LAG(bid)').follow('--duplicates last'), 1.11);
gives(attempt('yf-two-rows.csv', 'Close'), 11);
gives(attempt('jp-footnote.csv', '`終値`'), 101.5);
gives(attempt('indented-note.csv', 'Close'), 11);
const tables = attempt('two-tables.csv', 'SMB');
assert.match(tables.message, /line 7: a second table/);
gives(tables.follow('--lines 1'), 0.1);
gives(tables.follow('--lines 7'), 1.1);
gives(attempt('long-word.csv', 'Close').follow('--missing'), 12);
assert.equal(
  attempt('histdata-ticks.csv', 'column2').follow('--columns').follow('--time-format').time,
  '2024-03-14T17:00:10.447Z',
);
assert.equal(attempt('ib-zone.csv', 'close').follow('--time-format').time, '2024-03-14T13:31:00.000Z');
gives(attempt('days-across.csv', 'SMA(value, 2)').follow('--wide'), 2, 1);
assert.match(attempt('side-by-side.csv', 'value').message, /side by side/);
gives(attempt('own.json', 'value'), 11.5);

const unchecked = ['cases', 'downloads', 'saved'].flatMap((part) =>
  readdirSync(join(folder, part)).map((name) => `${part}/${name}`),
);
assert.deepEqual(
  unchecked.filter((name) => !checked.has(name)),
  [],
);

const us = await rowsOf('us-stocks/prices');
const days = [...new Set(us.map(({ time }) => time))].sort();
assert.deepEqual([idsOf(us).length, us.length, days[0], days.at(-1)], [88, 108_589, '2012-09-04', '2017-09-01']);
assert.equal(on(us, days[0]).length, 84);
const traded = idsOf(on(us, '2016-06-29'));
assert.deepEqual(
  idsOf(on(us, '2016-06-28')).filter((id) => !traded.includes(id)),
  ['PTR', 'REX', 'SNP'],
);
const deciles = query('DECILE(RSI(Close, 14))', 'us-stocks/prices', '--join', 'us-stocks/StockTable.tsv');
assert.equal(deciles.filter(({ value, Sector }) => value >= 1 && value <= 10 && Sector).length, 88);

const world = await rowsOf('world-stocks');
assert.deepEqual([idsOf(world).length, world.length], [10, 6713]);
assert.deepEqual([on(world, '2023-06-01').length, on(world, '2023-07-04').length], [10, 8]);
const ranked = query('RANK(RSI(Close, 14))', 'world-stocks', '--at', '2023-07-04');
const holderOf = (rank) => ranked.find(({ value }) => value === rank).id;
assert.deepEqual([1, 2, 9, 10].map(holderOf), ['IBE-MC', '4063-T', 'CALM', 'KEN-TA']);

const wide = await rowsOf('wide-closes.csv');
const apple = wide.findLast(({ id }) => id === 'AAPL');
assert.deepEqual([wide.length, apple.time, apple.close], [106_931, '2018-04-11', 172.440002]);

const splits = await rowsOf('splits.csv');
assert.equal(idsOf(splits).length, 4);
assert.deepEqual(idsOf(splits.filter((row) => row.split_ratio === 7)), ['AAPL']);

console.log(`${checked.size} files and folders read as expected.`);
