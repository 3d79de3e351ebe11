// The built playground, served as plain files from a folder of a site, and the browsers to open it in.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { chromium, firefox } from 'playwright';
import { expect } from 'playwright/test';
import { preview } from 'vite';
import { launchOptions } from '../support/chromium.js';
import { firefoxPath, firefoxSettings } from '../support/firefox.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const interceptions = {};
function intercepting(request, response, next) {
  const { pattern, handler } =
    interceptions[/Firefox/.test(request.headers['user-agent']) ? 'Firefox' : 'Chromium'] ?? {};
  return pattern?.test(request.url) ? handler(response) : next();
}

const server = await preview({
  root: 'examples/playground',
  base: '/some/folder/',
  logLevel: 'error',
  plugins: [{ name: 'intercepting', configurePreviewServer: ({ middlewares }) => void middlewares.use(intercepting) }],
  preview: { host: '127.0.0.1', port: 0 },
});
const [address] = server.resolvedUrls.local;
const firefoxDownloads = temporaryFolder();

const LAUNCHERS = {
  Chromium: () => chromium.launch(launchOptions()),
  // This channel drives a stock Firefox over WebDriver BiDi. From 1.65, Playwright sends a command that 153 ESR lacks.
  Firefox: () =>
    firefox.launch({
      channel: 'moz-firefox',
      executablePath: firefoxPath(),
      downloadsPath: firefoxDownloads,
      firefoxUserPrefs: {
        ...firefoxSettings(server.httpServer.address().port),
        'ui.prefersReducedMotion': 1,
        'browser.download.alwaysOpenPanel': false,
        // Under BiDi, a worker now and then hangs as it starts workers of its own. test/package runs those without it.
        'dom.maxHardwareConcurrency': 1,
      },
    }),
};
const launched = {};
const browserNames = new WeakMap();
const browserOf = (t) => browserNames.get(t) ?? 'Chromium';
after(() => Promise.all([...Object.values(launched).map(async (browser) => (await browser).close()), server.close()]));

/** Like `test`, but it runs in both browsers at once. Firefox emulates no media features: its motion is always reduced. */
export function testInBoth(name, body) {
  const runIn = (browser) => (t) => {
    browserNames.set(t, browser);
    return body(t);
  };
  test(name, { concurrency: true }, (t) =>
    Promise.all(Object.keys(LAUNCHERS).map((browser) => t.test(`in ${browser}`, runIn(browser)))),
  );
}

/** Until the test ends, a handler answers its browser in place of the site, for the files whose paths match. */
export function intercept(t, pattern, handler) {
  interceptions[browserOf(t)] = { pattern, handler };
  t.after(() => delete interceptions[browserOf(t)]);
}

/**
 * Opens a view for one test, and gives the page, the URLs that it asks for, and its faults. The test fails if any are
 * left: the page threw, logged an error, or asked for anything but its own files. Reduced motion starts the market paused.
 */
export async function openView(t, hash, settings = {}) {
  const name = browserOf(t);
  const browser = await (launched[name] ??= LAUNCHERS[name]());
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
  return { page, requests, faults };
}

/** The name and the bytes of the file that an action saves. */
export async function savedBy(page, action) {
  if (page.context().browser().browserType() === chromium) {
    const [file] = await Promise.all([page.waitForEvent('download'), action()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }
  // Playwright has no event for a blob that Firefox saves. The file is empty until it is whole.
  const isWhole = (name) => !name.endsWith('.part') && statSync(join(firefoxDownloads, name)).size > 0;
  const saved = () => readdirSync(firefoxDownloads).find(isWhole);
  await action();
  await expect.poll(saved, { timeout: 30_000 }).toBeDefined();
  const name = saved();
  const bytes = readFileSync(join(firefoxDownloads, name));
  rmSync(join(firefoxDownloads, name));
  return { name, bytes };
}
