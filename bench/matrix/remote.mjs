// The interfaces that run in another process. They have the same form as those of local.mjs.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { chromium } from 'playwright';
import { Client } from '../../dist/client.js';
import { Table } from '../../dist/index.js';
import { fromArrow, toArrowIpc } from '../../dist/io.js';
import { launchOptions } from '../../test/support/chromium.js';
import { temporaryFolder } from '../harness.mjs';
import { launch } from '../server/load.mjs';
import { timed } from './local.mjs';
import { checkedCells, checkedRows, numberOf } from './measure.mjs';

const ROOT = join(import.meta.dirname, '../..');
const CLI = join(ROOT, 'dist/cli.js');

/** What must be stopped once an interface has been measured. */
export const stops = [];

async function arrowFile(columns) {
  const file = join(temporaryFolder(), 'prices.arrow');
  writeFileSync(file, await toArrowIpc(Table.from(columns)));
  return file;
}

const values = async (read) => checkedCells((read.collect ? await read.collect() : read).column('value'));

/** A process for each call, which reads an Arrow file and writes the history as Arrow to a pipe. */
async function commandLine({ given, window }) {
  const flags = [await arrowFile(given), '--id', 'id', '--time', 'date', '--history', '--format', 'arrow'];
  return ({ formula }) => ({
    alwaysFirst: true,
    work: () => execFileSync(process.execPath, [CLI, 'query', formula(window), ...flags], { maxBuffer: Infinity }),
    answer: async (bytes) => values(await fromArrow(bytes)),
  });
}

/** A client of `quantframe serve`, which is left no room to keep answers. */
async function connect(columns) {
  const config = join(temporaryFolder(), 'config.json');
  const prices = { files: [await arrowFile(columns)], read: { id: 'id', time: 'date' } };
  writeFileSync(config, JSON.stringify({ port: 0, log: 'off', limits: { cacheBytes: 1 }, datasets: { prices } }));
  const { url, stop } = await launch(CLI, 'serve', '--config', config);
  stops.push(stop);
  return new Client(url);
}

async function serverHistory({ given, window }) {
  const client = await connect(given);
  return ({ formula }) => ({
    work: async () => fromArrow((await client.arrow({ formula: formula(window), history: true })).bytes),
    answer: values,
  });
}

async function serverLatest({ given, window }) {
  // An engine's snapshots remember their answers too, so no two requests are equal.
  let maxAge = 1e9;
  const client = await connect(given);
  return ({ formula }) => ({
    work: () => client.latest(formula(window), { maxAge: maxAge++ }),
    newest: ({ rows }) => checkedRows(rows.length).map((row) => numberOf(rows[row].value)),
  });
}

/** Runs on the page. It fetches the columns, because Math.exp differs in its last bit between versions of V8. */
async function setUpPage({ shape, types, name, warm }) {
  const load = (file) => import(`/bench/matrix/${file}.mjs`);
  const [{ LOCAL }, { CASES }, { dataOf }] = await Promise.all(['local', 'cases', 'shapes'].map(load));
  const sorted = {};
  for (const [column, type] of types)
    sorted[column] = new globalThis[type](await (await fetch(`/${column}`)).arrayBuffer());
  const run = await LOCAL[name](dataOf(shape, sorted), warm);
  globalThis.run = (item) => run(CASES.get(item));
}

/** A local interface on a page without cross-origin isolation. */
const inChromium =
  (name) =>
  async ({ shape, sorted }, warm) => {
    const app = new Hono()
      .get('/', (context) => context.html('<!doctype html><title>quantframe</title>'))
      .get('/:folder{bench|dist}/*', serveStatic({ root: ROOT }))
      .get('/:column', (context) => context.body(sorted[context.req.param('column')]?.buffer));
    const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }).unref();
    await once(server, 'listening');
    const browser = await chromium.launch(launchOptions());
    stops.push(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const types = Object.entries(sorted).map(([column, cells]) => [column, cells.constructor.name]);
    // A browser that has just started keeps both cores busy for a few seconds.
    if (warm) await page.waitForTimeout(5000);
    await page.evaluate(setUpPage, { shape, types, name, warm });
    return (item) => page.evaluate((chosen) => globalThis.run(chosen), item.name);
  };

export const REMOTE = {
  'command line': timed(commandLine),
  'server history': timed(serverHistory),
  'server latest': timed(serverLatest),
  ...Object.fromEntries(['history', 'arrays', 'DataFrame'].map((name) => [`Chromium ${name}`, inChromium(name)])),
};
