import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { forBrowsers, project, run, tarball, tool } from './project.mjs';

/** Gzipped bytes. They are there to catch accidents, such as a dependency in the root entry. */
const BUDGETS = [
  ['quantframe', '*', 375_000],
  ['quantframe/arrays', '{ rsi }', 60_000],
];
const SERVER_ONLY = /node_modules\/(hono|@hono|commander|pg|@platformatic)\//;
const manifest = JSON.parse(readFileSync(join(project, 'node_modules/quantframe/package.json'), 'utf8'));

/** Some or all of an entry, minified for browsers. A node: import fails it. */
function bundle(specifier, names = '*') {
  const stdin = { contents: `export ${names} from '${specifier}';`, resolveDir: project };
  return build({
    stdin,
    absWorkingDir: project,
    bundle: true,
    minify: true,
    format: 'esm',
    outdir: 'out',
    write: false,
    metafile: true,
  });
}

test('publint finds nothing', () => tool(project, 'publint', '--strict', tarball));

test('are-the-types-wrong finds nothing', () =>
  tool(project, 'attw', tarball, '--profile', 'esm-only', '--exclude-entrypoints', 'quantframe.wasm', 'worker.js'));

test('the tarball has only what users need', async () => {
  const files = (await run(project, 'tar', '-tzf', tarball)).trim().split('\n');
  const others = files.filter(
    (file) =>
      !/^package\/(dist\/.*\.(js|d\.ts|wasm)|src\/spark\/\w+\.(py|toml)|package\.json|LICENSE|\w+\.md)$/.test(file),
  );
  assert.deepEqual(others, []);
});

test('connector clients are not installed', () => {
  const clients = Object.keys(manifest.peerDependencies);
  assert.deepEqual(
    clients.filter((name) => existsSync(join(project, 'node_modules', name))),
    [],
  );
});

for (const specifier of forBrowsers) {
  test(`${specifier} brings no server code into a browser bundle`, async () => {
    const inputs = Object.keys((await bundle(specifier)).metafile.inputs);
    assert.deepEqual(
      inputs.filter((file) => SERVER_ONLY.test(file)),
      [],
    );
  });
}

for (const [specifier, names, budget] of BUDGETS) {
  test(`${names} from ${specifier} is within ${budget / 1000} kB gzipped, with no dependency`, async (t) => {
    const { outputFiles, metafile } = await bundle(specifier, names);
    const size = gzipSync(outputFiles[0].contents).length;
    t.diagnostic(`${(size / 1000).toFixed(1)} kB`);
    assert.ok(size <= budget, `It is ${size} bytes.`);
    assert.deepEqual(
      Object.keys(metafile.inputs).filter((file) => file !== '<stdin>' && !file.startsWith('node_modules/quantframe/')),
      [],
    );
  });
}

test('a bundle of one array function has no declarations but those of its parts', async () => {
  const [{ text }] = (await bundle('quantframe/arrays', '{ atr }')).outputFiles;
  const declared = Array.from(text.matchAll(/name:"([A-Z][A-Z_0-9]+)"/g), ([, name]) => name);
  assert.deepEqual(declared.sort(), ['ATR', 'LAG', 'RMA', 'TRANGE']);
});
