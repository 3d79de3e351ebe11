import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { forBrowsers, project, run, tarball, tool } from './project.mjs';

const BUDGETS = { quantframe: 100_000, 'quantframe/arrays': 40_000 };
/** How many files a page without a bundler, or Node, reads to import each. */
const MOST_FILES = { quantframe: 5, 'quantframe/arrays': 3 };
const SERVER_ONLY = /node_modules\/(hono|@hono|commander|pg|@platformatic)\//;
const manifest = JSON.parse(readFileSync(join(project, 'node_modules/quantframe/package.json'), 'utf8'));

/** All of an entry, with whatever it loads lazily, as a minified bundle for browsers. A node: import fails it. */
function bundle(specifier) {
  const stdin = { contents: `export * from '${specifier}';`, resolveDir: project };
  return build({
    stdin,
    absWorkingDir: project,
    bundle: true,
    minify: true,
    format: 'esm',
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
  const clients = ['pg', '@platformatic/kafka', ...Object.keys(manifest.peerDependencies ?? {})];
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

for (const [specifier, budget] of Object.entries(BUDGETS)) {
  test(`${specifier} is within ${budget / 1000} kB gzipped, in a few files, with no dependency`, async (t) => {
    const { outputFiles, metafile } = await bundle(specifier);
    const size = gzipSync(outputFiles[0].contents).length;
    const files = new Set(metafile.inputs['<stdin>'].imports.map(({ path }) => path));
    for (const file of files) {
      for (const { path, kind } of metafile.inputs[file].imports) if (kind === 'import-statement') files.add(path);
    }
    t.diagnostic(`${(size / 1000).toFixed(1)} kB, ${files.size} files`);
    assert.ok(size <= budget, `It is ${size} bytes.`);
    assert.ok(files.size <= MOST_FILES[specifier], `It loads ${[...files].join(', ')}.`);
    assert.deepEqual(
      [...files].filter((file) => !file.startsWith('node_modules/quantframe/')),
      [],
    );
  });
}
