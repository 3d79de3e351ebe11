import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { forBrowsers, project, run, tarball, tool } from './project.mjs';

/** Gzipped bytes: those that importing an entry loads, and those with every chunk that it can load later. */
const BUDGETS = { quantframe: [100_000, 142_000], 'quantframe/arrays': [40_000, 40_000] };
/** How many files a page without a bundler, or Node, reads to import each. */
const MOST_FILES = { quantframe: 5, 'quantframe/arrays': 3 };
const SERVER_ONLY = /node_modules\/(hono|@hono|commander|pg|@platformatic)\//;
const manifest = JSON.parse(readFileSync(join(project, 'node_modules/quantframe/package.json'), 'utf8'));

/** Some or all of an entry, minified for browsers and split where it loads code lazily. A node: import fails it. */
function bundle(specifier, { names = '*', splitting = true } = {}) {
  const stdin = { contents: `export ${names} from '${specifier}';`, resolveDir: project };
  return build({
    stdin,
    absWorkingDir: project,
    bundle: true,
    minify: true,
    format: 'esm',
    splitting,
    outdir: 'out',
    write: false,
    metafile: true,
  });
}

/** A file of a bundle's inputs or outputs, with those that importing it loads at once. */
function loadedBy(first, graph) {
  const files = new Set([first]);
  for (const file of files) {
    for (const { path, kind } of graph[file].imports) if (kind === 'import-statement') files.add(path);
  }
  return files;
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

for (const [specifier, [budget, totalBudget]] of Object.entries(BUDGETS)) {
  test(`${specifier} loads within ${budget / 1000} kB gzipped, in a few files, with no dependency`, async (t) => {
    const { outputFiles, metafile } = await bundle(specifier);
    const sizeOf = (chunks) => chunks.reduce((sum, { contents }) => sum + gzipSync(contents).length, 0);
    const eager = [...loadedBy('out/stdin.js', metafile.outputs)];
    const size = sizeOf(eager.map((chunk) => outputFiles.find(({ path }) => path.endsWith(basename(chunk)))));
    const total = sizeOf(outputFiles);
    const files = loadedBy('<stdin>', metafile.inputs);
    files.delete('<stdin>');
    t.diagnostic(
      `${(size / 1000).toFixed(1)} kB in ${files.size} files, ${(total / 1000).toFixed(1)} kB with lazy chunks`,
    );
    assert.ok(size <= budget, `It loads ${size} bytes.`);
    assert.ok(total <= totalBudget, `With its lazy chunks it is ${total} bytes.`);
    assert.ok(files.size <= MOST_FILES[specifier], `It loads ${[...files].join(', ')}.`);
    assert.deepEqual(
      [...files].filter((file) => !file.startsWith('node_modules/quantframe/')),
      [],
    );
  });
}

for (const names of ['{ Engine, Table }', '{ DataFrame }']) {
  test(`${names} is within the root's budget even as one file`, async (t) => {
    const size = gzipSync((await bundle('quantframe', { names, splitting: false })).outputFiles[0].contents).length;
    t.diagnostic(`${(size / 1000).toFixed(1)} kB`);
    assert.ok(size <= BUDGETS.quantframe[0], `It is ${size} bytes.`);
  });
}
