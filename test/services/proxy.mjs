import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { it } from 'node:test';
import { chromium } from 'playwright';
import { Client } from 'quantframe/client';
import { fromArrow } from 'quantframe/io';
import { serve } from 'quantframe/server';
import { launchOptions } from '../support/chromium.js';
import { startNginx } from './nginx.mjs';
import { freePort } from './processes.mjs';
import { PRICES, serverProcess, TOKEN } from './server-process.mjs';

/** A module for the server to load, which kills it once the first piece of a long answer has left. */
const DYING = `import { ServerResponse } from 'node:http';
const { write } = ServerResponse.prototype;
ServerResponse.prototype.write = function (piece) {
  this.once = this.on = () => this;
  write.call(this, piece, () => process.kill(process.pid, 'SIGKILL'));
  return false;
};
export default { request: {}, run() {} };`;

async function pageAt(test, url) {
  const instance = await chromium.launch(launchOptions());
  test.after(() => instance.close());
  const page = await instance.newPage({ ignoreHTTPSErrors: true });
  await page.goto(url);
  return page;
}

/** Runs in the page. */
async function subscribeToMany(token) {
  const { Client } = await import('/dist/client.js');
  const values = [];
  for (let i = 0; i < 20; i++) {
    await new Client('/', { token }).subscribe(`Close + ${i}`, ({ rows }) => (values[i] = rows[0]?.value));
  }
  const client = new Client('/', { token, timeoutMs: 10_000 });
  await client.upsert('prices', [{ id: 'A', date: new Date(0), Close: 100 }]);
  while (values.includes(undefined)) await new Promise((resolve) => setTimeout(resolve, 10));
  return values;
}

export default function proxy() {
  for (const format of ['arrow', 'json']) {
    it(`takes no ${format} answer for whole when the server dies in the middle of it`, async (test) => {
      const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
      test.after(() => rmSync(folder, { recursive: true }));
      const rows = Array.from({ length: 200_000 }, (_, i) => `${i % 100},${Math.floor(i / 100)},${i}\n`);
      writeFileSync(join(folder, 'rows.csv'), `id,t,x\n${rows.join('')}`);
      writeFileSync(join(folder, 'dying.mjs'), DYING);
      const datasets = { rows: { files: [join(folder, 'rows.csv')], id: 'id', time: 't' } };
      const server = await (
        await serverProcess(test, { datasets, processors: { dying: join(folder, 'dying.mjs') } })
      ).start();
      const [proxied, whole] = [await startNginx(test, server.url), await serve({ port: 0, datasets, log: 'off' })];
      test.after(() => whole.close());
      const client = new Client([proxied.url, (await startNginx(test, whole.url)).url], { hedgeMs: Infinity });
      const count = {
        json: async () => (await client.history('x')).rows.length,
        arrow: async () => fromArrow((await client.arrow({ formula: 'x', history: true })).bytes).count(),
      };
      assert.equal(await count[format](), rows.length);
      await assert.rejects(fetch(`${server.url}/health`));
    });
  }

  it('lets a page on its origin, over TLS and HTTP/1.1, hold twenty subscriptions and still write', async (test) => {
    const server = await (await serverProcess(test, { datasets: { prices: PRICES } })).start();
    const page = await pageAt(test, `${(await startNginx(test, server.url)).secureUrl}/page`);
    const expected = Array.from({ length: 20 }, (_, i) => 100 + i);
    assert.deepEqual(await page.evaluate(subscribeToMany, TOKEN), expected);
  });

  it('keeps an EventSource open while the server loads', async (test) => {
    const port = await freePort();
    let finishLoading;
    const loaded = new Promise((resolve) => (finishLoading = resolve));
    const prices = { ...PRICES, transform: (rows) => loaded.then(() => rows) };
    const starting = serve({ port, datasets: { prices }, log: 'off' });
    test.after(finishLoading);
    test.after(async () => (await starting).close());
    const page = await pageAt(test, `${(await startNginx(test, `http://127.0.0.1:${port}`)).url}/page`);
    const code = await page.evaluate(() => {
      const source = new EventSource('/subscribe?formula=Close');
      globalThis.values = [];
      source.onmessage = ({ data }) => globalThis.values.push(JSON.parse(data).rows[0]?.value);
      return new Promise((resolve) => {
        source.addEventListener('unavailable', ({ data }) => resolve(JSON.parse(data).error.code));
        source.onerror = () => resolve('closed');
      });
    });
    finishLoading();
    assert.equal(code, 'NOT_READY');
    await (await starting).engine.frames.lookup('prices').upsert([{ id: 'A', date: new Date(0), Close: 7 }]);
    await page.waitForFunction(() => globalThis.values.includes(7));
  });
}
