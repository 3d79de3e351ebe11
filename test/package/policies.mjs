// A plain module script, with no bundler, on hosts that allow less and less.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { visit } from './browsers.mjs';
import { POLICY } from './bundlers.mjs';
import { assertRanOnWorkers, expected, project } from './project.mjs';
import { urlOf } from './site.mjs';

const workerUrl = 'node_modules/quantframe/dist/worker.js';
const NO_BLOBS = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const NO_COMPILING = "default-src 'self'";
const open = (browser, query) => visit(browser, urlOf('page.html', { script: 'plain.js', ...query }));

for (const browser of ['Chromium', 'Firefox']) {
  test(`${browser}: a module script, under a policy without unsafe-eval`, async () =>
    assertRanOnWorkers(await open(browser, { policy: POLICY })));
}

test('Chromium: a worker URL and a module, where blobs and compiling are forbidden', async () =>
  assertRanOnWorkers(await open('Chromium', { policy: NO_COMPILING, workerUrl, module: true })));

// Firefox lets no module at all into a page that may not compile one.
test('Firefox: a worker URL and a module, where blobs are forbidden', async () =>
  assertRanOnWorkers(await open('Firefox', { policy: NO_BLOBS, workerUrl, module: true })));

test('where blob workers are forbidden, the page does the work', async () => {
  const { checksum, tasks } = await open('Chromium', { policy: NO_BLOBS });
  assert.deepEqual({ checksum, tasks }, { checksum: expected, tasks: 0 });
});

test('where compiling is forbidden, the error gives the remedy', async () => {
  const { error } = await open('Chromium', { policy: NO_COMPILING });
  assert.match(error, /^NO_WEBASSEMBLY: .*configure\(\{ module \}\)/s);
});

test('a worker URL with nothing at it is an error', async () => {
  const { error } = await open('Chromium', { workerUrl: 'absent.js' });
  assert.match(error, /^BAD_WORKER: The worker at absent\.js did not start/);
});

test('a worker of another version is refused', async () => {
  writeFileSync(join(project, 'stale.js'), readFileSync(join(project, workerUrl), 'utf8').replace(/'\w{8}'/, "'old'"));
  assert.match((await open('Chromium', { workerUrl: 'stale.js' })).error, /^BAD_WORKER: .*another version/);
});
