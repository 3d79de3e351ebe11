// Has a built release write a data folder and a saved generation, from generated rows:
//   node test/server/write-stored-data.mjs RELEASE/dist test/server/generated-by-0.1.0
import { cpSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHANGES, DATASET, FUNCTIONS, RATES_CSV } from './generated-rows.js';

const [dist, output] = process.argv.slice(2).map((path) => resolve(path));
const { serve } = await import(join(dist, 'server.js'));
const { MemoryStream, saveGeneration } = await import(join(dist, 'io.js'));

const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
const data = join(folder, 'data');
const rates = join(folder, 'rates.csv');
writeFileSync(rates, RATES_CSV);
utimesSync(rates, 0, 0);
const writeToken = 'a-token-for-writing';

async function serveAndWrite(changes, functions, rate) {
  const stream = new MemoryStream();
  const datasets = { trades: DATASET, rates: { files: [rates] }, seeded: { files: [rates], stream } };
  const server = await serve({ port: 0, data, writeToken, datasets, log: 'off' });
  // The checkpoint of the start-up is written before any of these writes.
  await sleep(500);
  const post = async (path, body) => {
    const headers = { authorization: `Bearer ${writeToken}` };
    const response = await fetch(server.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
  };
  for (const change of changes) await post('/frames/trades/rows', change);
  for (const [definition] of functions) await post('/functions', { definition });
  await post('/frames/rates/rows', [rate]);
  return server;
}

await (
  await serveAndWrite(CHANGES.slice(0, 3), FUNCTIONS.slice(0, 5), { id: 'EUR', day: '2024-01-02', Rate: 3 })
).close();
const server = await serveAndWrite(CHANGES.slice(3), FUNCTIONS.slice(5), { id: 'EUR', day: '2024-01-03', Rate: 4 });

rmSync(output, { recursive: true, force: true });
mkdirSync(output);
// A copy of a running server's folder is what a crash would leave.
cpSync(data, join(output, 'data'), { recursive: true });
const { header, buffers } = saveGeneration(server.engine.frames.lookup('trades').generation);
const encoded = buffers.map((bytes) => Buffer.from(bytes).toString('base64'));
writeFileSync(join(output, 'generation'), JSON.stringify({ header, buffers: encoded }));
await server.close();
rmSync(folder, { recursive: true });
