// Opens a page in a real browser, and waits for it to report back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { launchOptions } from '../support/chromium.js';
import { firefoxPath, firefoxSettings } from '../support/firefox.js';
import { temporaryFolder } from '../support/temporary-folder.js';

/** Starts a server on a free loopback port, and gives its address. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Each opens a URL, calls `fail` if it knows that no report will come, and gives a function that closes it. */
const OPENERS = {
  async Chromium(url, fail) {
    const browser = await chromium.launch(launchOptions());
    const page = await browser.newPage();
    await page.on('pageerror', fail).goto(url, { waitUntil: 'commit' });
    return () => browser.close();
  },
  async Firefox(url, fail, port) {
    const profile = temporaryFolder();
    const settings = Object.entries(firefoxSettings(port)).map(
      (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`,
    );
    writeFileSync(join(profile, 'user.js'), settings.join('\n'));
    const args = ['--headless', '--no-remote', '--profile', profile, url];
    const child = spawn(firefoxPath(), args, { stdio: 'ignore' }).on('error', fail);
    const closed = new Promise((resolve) => child.on('close', resolve));
    return () => child.kill() && closed;
  },
};

/** What consumer/report.js says of the page at a URL. */
export async function visit(browser, address) {
  const server = createServer();
  const url = new URL(address);
  url.searchParams.set('to', `${await listen(server)}report`);
  let fail;
  const outcome = new Promise((resolve, reject) => {
    fail = reject;
    setTimeout(reject, 60_000, new Error(`${browser} sent no report from ${url}`)).unref();
    server.on('request', (request, response) => {
      response.end();
      if (request.url.startsWith('/report?')) resolve(JSON.parse(decodeURIComponent(request.url.slice(8))));
    });
  });
  const opening = OPENERS[browser](url.href, fail, server.address().port);
  try {
    return (await Promise.all([outcome, opening]))[0];
  } finally {
    await (await opening)();
    server.close();
  }
}
