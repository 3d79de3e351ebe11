// The same jobs in Chromium, on a page without cross-origin isolation, and in Node. Each run is in a new process.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { chromium } from 'playwright';
import { launchOptions } from '../../test/support/chromium.js';
import { assertClose, quick, report, selected, shown } from '../harness.mjs';
import { JOBS } from '../host-jobs.mjs';

/** The most that Chromium should take, as a multiple of Node's time. */
const TARGET = 1.3;
const ROUNDS = quick ? 1 : 3;

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function inNode(name) {
  const program = `import { measure } from ${JSON.stringify(new URL('../host-jobs.mjs', import.meta.url))};
    console.log(JSON.stringify(await measure(${JSON.stringify(name)}, ${quick})));`;
  return JSON.parse(execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', program]));
}

async function onPage(browser, url, name) {
  const page = await browser.newPage();
  await page.goto(url);
  const run = async (args) => (await import('/bench/host-jobs.mjs')).measure(...args);
  const measured = { ...(await page.evaluate(run, [name, quick])), workers: page.workers().length };
  await page.close();
  return measured;
}

function reportPair(name, ms, node, workers) {
  const missed = !quick && ms > TARGET * node ? `, MISSES ${TARGET}` : '';
  const text = `${shown(ms)} with ${workers} workers | Node ${shown(node)}, ${(ms / node).toFixed(2)} times as long`;
  report(name, text + missed, { ms, ratios: { Node: node / ms } });
}

async function compareHosts(browser, url, name) {
  // The hosts take turns, so that a change in the machine's load reaches both alike.
  const [pages, nodes] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    pages.push(await onPage(browser, url, name));
    nodes.push(inNode(name));
  }
  // The generated prices may differ in the last bit, as Math.exp does between versions of V8.
  assertClose(pages[0].values, nodes[0].values, { label: `Node's ${name}` });
  const medians = (key) => [pages, nodes].map((runs) => median(runs.flatMap((run) => run[key])));
  reportPair(name, ...medians('warm'), pages[0].workers);
  reportPair(`${name}, first call`, ...medians('first'), pages[0].workers);
}

const options = launchOptions();
if (existsSync(options.executablePath ?? chromium.executablePath())) {
  const app = new Hono()
    .get('/', (context) => context.html('<!doctype html><title>quantframe</title>'))
    .get('/:folder{bench|dist}/*', serveStatic({ root: join(import.meta.dirname, '../..') }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }).unref();
  await once(server, 'listening');
  const browser = await chromium.launch({ ...options, args: ['--js-flags=--expose-gc'] });
  try {
    console.log(`Chromium ${browser.version()}`);
    for (const name of Object.keys(JOBS).filter(selected))
      await compareHosts(browser, `http://127.0.0.1:${server.address().port}/`, name);
  } finally {
    await browser.close();
  }
} else console.log('Skipping: Chromium is not installed.');
