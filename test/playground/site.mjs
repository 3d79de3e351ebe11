// The built playground, served as plain files from a folder of a site, and a Chromium to open it in.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright';
import { preview } from 'vite';
import { launchOptions } from '../support/chromium.js';

const server = await preview({
  root: 'examples/playground',
  base: '/some/folder/',
  logLevel: 'error',
  preview: { host: '127.0.0.1', port: 0 },
});
const [address] = server.resolvedUrls.local;
const browser = await chromium.launch(launchOptions());
after(() => Promise.all([browser.close(), server.close()]));

/**
 * Opens a view for one test, and gives the page and the URLs that it asks for. The test fails if the page throws,
 * logs an error, or asks for anything but its own files. Reduced motion starts the market paused.
 */
export async function openView(t, hash, settings = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    reducedMotion: 'reduce',
    ...settings,
  });
  const [faults, requests] = [[], []];
  context.on('request', (request) => {
    requests.push(request.url());
    const own = request.method() === 'GET' && /^(blob:|data:)/.test(request.url().replace(address, 'data:'));
    if (!own || request.url().includes('?')) faults.push(request.url());
  });
  context.on('weberror', (fault) => faults.push(String(fault.error())));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(address + hash);
  return { page, requests };
}
