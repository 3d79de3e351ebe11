import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { visit } from './browsers.mjs';
import { assertRanOnWorkers, inNode, project } from './project.mjs';
import { urlOf } from './site.mjs';

/** The least that the library needs of a Content Security Policy. */
export const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:";

/** The page of consumer/bundled.js also takes two numbers through CSV, Parquet and Arrow, and averages them. */
async function assertPageWorks(browser, url) {
  const outcome = await visit(browser, url);
  assertRanOnWorkers(outcome);
  assert.equal(outcome.before, 2);
}

test('Vite: the development server', async () => {
  const server = await vite.createServer({ root: project, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
  try {
    await assertPageWorks('Chromium', (await server.listen()).resolvedUrls.local[0]);
  } finally {
    await server.close();
  }
});

test('Vite: a build, under a policy without unsafe-eval', async (t) => {
  await vite.build({ root: project, base: './', logLevel: 'error' });
  for (const browser of ['Chromium', 'Firefox']) {
    await t.test(browser, () => assertPageWorks(browser, urlOf('dist/index.html', { policy: POLICY })));
  }
});

test('webpack', async () => {
  const output = { path: join(project, 'webpack') };
  const stats = await promisify(webpack)({ context: project, entry: './bundled.js', output, mode: 'production' });
  const { errors, warnings } = stats.toJson('errors-warnings');
  assert.deepEqual([...errors, ...warnings.filter(({ message }) => !/size limit|performance/.test(message))], []);
  await assertPageWorks('Chromium', urlOf('webpack/page.html', { script: 'main.js', policy: POLICY }));
});

test('esbuild, for a page', async () => {
  const options = {
    absWorkingDir: project,
    entryPoints: ['bundled.js'],
    bundle: true,
    minify: true,
    outdir: 'esbuild',
  };
  assert.deepEqual((await esbuild.build(options)).warnings, []);
  await assertPageWorks('Chromium', urlOf('page.html', { script: 'esbuild/bundled.js', policy: POLICY }));
});

test('esbuild, for Node', async () => {
  const options = { absWorkingDir: project, entryPoints: ['require.cjs'], bundle: true, platform: 'node' };
  assert.deepEqual((await esbuild.build({ ...options, outfile: 'esbuild/node.cjs' })).warnings, []);
  assertRanOnWorkers(await inNode(project, 'esbuild/node.cjs'));
});
