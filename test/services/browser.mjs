import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { it } from 'node:test';
import { chromium } from 'playwright';
import { launchOptions } from '../support/chromium.js';
import { freePort } from './processes.mjs';
import { PRICES, serverProcess, TOKEN } from './server-process.mjs';

/** Runs in the page. */
async function useClient({ urls, token }) {
  const { Client } = await import('/client.js');
  const [client, values] = [new Client(urls, { token, timeoutMs: 10_000 }), []];
  const live = await client.subscribe('Close', ({ rows }) => values.push(rows[0]?.value ?? 'none'));
  await client.upsert('prices', [{ id: 'A', date: new Date(0), Close: 7 }]);
  while (values.length < 2) await new Promise((resolve) => setTimeout(resolve, 10));
  live.close();
  return [...values, (await client.latest('Close + 1')).rows[0].value];
}

export default function browser() {
  it('lets a page from a listed origin use the client, and no other page', async (test) => {
    const site = createServer(async ({ url }, response) => {
      const script = url.endsWith('.js') && (await readFile(join(import.meta.dirname, '../../dist', url)));
      response.setHeader('Content-Type', script ? 'text/javascript' : 'text/html').end(script || '');
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    test.after(() => site.close());
    const [listed, other] = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${site.address().port}`);
    const server = await (await serverProcess(test, { datasets: { prices: PRICES }, origins: [listed] })).start();
    const instance = await chromium.launch(launchOptions());
    test.after(() => instance.close());
    const page = await instance.newPage();
    const options = { urls: [`http://127.0.0.1:${await freePort()}`, server.url], token: TOKEN };
    await page.goto(listed);
    assert.deepEqual(await page.evaluate(useClient, options), ['none', 7, 8]);
    await page.goto(other);
    await assert.rejects(page.evaluate(useClient, options), /did not answer/);
  });
}
