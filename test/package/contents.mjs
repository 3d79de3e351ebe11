import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { forBrowsers, project, run, tarball, tool } from './project.mjs';

const BUDGETS = [
  ['quantframe', '*', 100_000],
  ['quantframe', '{ Engine, Table }', 100_000],
  ['quantframe', '{ DataFrame }', 100_000],
  ['quantframe/arrays', '*', 40_000],
];
/** How many files a page without a bundler, or Node, reads to import each. */
const MOST_FILES = { quantframe: 5, 'quantframe/arrays': 3 };
const SERVER_ONLY = /node_modules\/(hono|@hono|commander|pg|@platformatic)\//;
const manifest = JSON.parse(readFileSync(join(project, 'node_modules/quantframe/package.json'), 'utf8'));

/** Some or all of an entry, with whatever it loads lazily, as a minified bundle for browsers. A node: import fails it. */
function bundle(specifier, names = '*') {
  const stdin = { contents: `export ${names} from '${specifier}';`, resolveDir: project };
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

for (const [specifier, names, budget] of BUDGETS) {
  test(`${names} from ${specifier} is within ${budget / 1000} kB gzipped`, async (t) => {
    const size = gzipSync((await bundle(specifier, names)).outputFiles[0].contents).length;
    t.diagnostic(`${(size / 1000).toFixed(1)} kB`);
    assert.ok(size <= budget, `It is ${size} bytes.`);
  });
}

for (const [specifier, most] of Object.entries(MOST_FILES)) {
  test(`${specifier} loads at most ${most} files, and no dependency`, async () => {
    const { inputs } = (await bundle(specifier)).metafile;
    const files = new Set(inputs['<stdin>'].imports.map(({ path }) => path));
    for (const file of files) {
      for (const { path, kind } of inputs[file].imports) if (kind === 'import-statement') files.add(path);
    }
    const own = [...files].every((file) => file.startsWith('node_modules/quantframe/'));
    assert.ok(own && files.size <= most, `It loads ${[...files].join(', ')}.`);
  });
}
