// `quantframe serve` in a process of its own, on loopback, while a bar for every id arrives five times a second.
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../dist/client.js';
import { Table } from '../../dist/index.js';
import { csvChunks } from '../../dist/io.js';
import { quick, report, selected, temporaryFolder } from '../harness.mjs';
import { market, random } from '../market.mjs';
import { launch, load, meanwhile, post } from '../server/load.mjs';

const [SERIES, DAYS, seconds] = quick ? [100, 600, 0.1] : [3000, 2520, 3];
const FORMULA = 'DECILE(RSI(Close, 14))';
const HEDGE_MS = 20;

const folder = temporaryFolder();
const csv = join(folder, 'prices.csv');
const newest = (() => {
  const { id, date, Close } = market(SERIES, DAYS);
  const cents = Close.map((price) => Math.round(price * 100) / 100);
  for (const text of csvChunks(Table.from({ id, date, Close: cents }))) appendFileSync(csv, text);
  return Array.from({ length: SERIES }, (_, s) => (s + 1) * DAYS - 1).map((row) => ({
    id: id[row],
    date: date[row],
    Close: cents[row],
  }));
})();

const serve = (data) =>
  launch(
    join(import.meta.dirname, '../../dist/cli.js'),
    'serve',
    csv,
    '--port',
    '0',
    '--log',
    'off',
    '--data',
    join(folder, data),
  );
const round = (value) => Number(value?.toPrecision(3));
const shown = ({ perSecond, p50, p99 }) => `${round(perSecond)} a second, p50 ${round(p50)} ms, p99 ${round(p99)} ms`;
const against = (ratio, target) => `${round(ratio)}×${!quick && ratio < target ? `, MISSES ${target}×` : ''}`;

const cold = await serve('data');
await cold.stop();
const server = await serve('data');
const query = (body, headers) => post(`${server.url}/query`, body, headers);
if (selected('restart')) {
  const from = `${round(cold.ms)} ms from ${round(statSync(csv).size / 1e6)} MB of CSV`;
  const ratios = { CSV: cold.ms / server.ms };
  report('restart', `${round(server.ms)} ms from a checkpoint | ${from}, ${against(ratios.CSV, 5)}`, {
    ms: server.ms,
    ratios,
  });
}

const next = random(5);
let writes = [];
const stopUpdates = meanwhile(async () => {
  const bar = newest.map((row) => ({ ...row, Close: row.Close + next() }));
  const began = performance.now();
  if ((await post(`${server.url}/frames/prices/rows`, bar)) !== 200) throw new Error('An update was refused.');
  writes.push(performance.now() - began);
  await sleep(Math.max(0, began + 200 - performance.now()));
});
let count = 0;
const different = () => query({ formula: `DECILE(RSI(Close + ${++count} / 1000, ${5 + (count % 30)}))` });
const light = () => query({ formula: `RSI(Close + ${++count}, 14, ['${newest[count % SERIES].id}'])` });
const heavy = () => {
  const formula = `DECILE(STDDEV(PERCENTILE(RSI(Close + ${++count})), 60) + MEDIAN(Close, 60))`;
  return query({ formula, history: true }, { accept: 'application/vnd.apache.arrow.stream' });
};

async function measure(name, ask, clients) {
  if (!selected(name)) return;
  await load(ask, { clients, seconds: seconds / 4 });
  writes = [];
  const figures = (await load(ask, { clients, seconds }))[200];
  report(name, `${shown(figures)}; slowest write ${round(Math.max(0, ...writes))} ms`, figures);
}

await measure('repeated latest, from the cache', () => query({ formula: FORMULA }), 4);
await measure('all different latest', different, 4);
await measure('light query alone', light, 1);
if (selected('light query beside a heavy one')) {
  let finished = 0;
  const stop = meanwhile(async () => (finished += (await heavy()) === 200));
  await measure('light query beside a heavy one', light, 1, () => `; ${finished} heavy ones finished`);
  await stop();
}

if (selected('overload')) {
  const resident = async () =>
    /resident_bytes (\d+)\n$/.exec(await (await fetch(`${server.url}/metrics`)).text())[1] / 1e6;
  const sizes = [await resident()];
  const stop = meanwhile(async () => sleep(100, sizes.push(await resident())));
  const retrying = async () => {
    const status = await different();
    if (status === 503) await sleep(100);
    return status;
  };
  const { 200: answered, 503: refused } = await load(retrying, { clients: 1000, seconds, allowed: [200, 503] });
  await stop();
  const memory = { before: sizes[0], peak: Math.max(...sizes) };
  const outcome = `${answered.count} answered and ${refused.count} refused with 503 (p50 ${round((refused.p50 ?? 100) - 100)} ms)`;
  report(
    'overload',
    `1,000 clients, ${outcome}; ${round(memory.before)} MB before, ${round(memory.peak)} MB at most`,
    memory,
  );
}
await stopUpdates();

if (selected('paused replica')) {
  const other = await serve('other');
  // Each request is from a new client that tries the paused one first, which is the worst case.
  const ask = () => new Client([other.url, server.url], { hedgeMs: HEDGE_MS }).latest(FORMULA).then(() => 200);
  await load(ask, { clients: 1, seconds: seconds / 2 });
  const normal = (await load(ask, { clients: 1, seconds }))[200];
  other.child.kill('SIGSTOP');
  const paused = (await load(ask, { clients: 1, seconds }))[200];
  const bound = HEDGE_MS + 2 * normal.p99;
  const verdict = `${!quick && paused.p99 > bound ? 'MISSES' : 'against'} a bound of ${round(bound)} ms`;
  report(
    'paused replica',
    `p99 ${round(paused.p99)} ms, ${verdict}: a hedge delay of ${HEDGE_MS} ms and twice the normal p99`,
    { paused, normal },
  );
  await other.stop('SIGKILL');
}
await server.stop('SIGKILL');
