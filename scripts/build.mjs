// Bundles every entry point of package.json into dist/, with its types.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';
import { entries } from './entries.mjs';
import './generate.mjs';
import { whenStale } from './stale.mjs';

const INPUTS = ['src', 'package.json', 'scripts/build.mjs'];

/** Whether importing an entry's source loads a module at once. */
function loads(source, id, graph) {
  const ids = new Set([resolve(source)]);
  for (const each of ids) for (const imported of graph.getModuleInfo(each)?.importedIds ?? []) ids.add(imported);
  return id !== resolve(source) && ids.has(id);
}

/**
 * Left alone, the bundler makes a chunk for each combination of entries that share a module. Importing the root then
 * reads two dozen files, and takes twice as long. So its modules are split only by whether the small entries use them.
 */
function coreChunk(id, graph) {
  const users = entries.filter(
    ({ output, source }) => ['index', 'arrays', 'client'].includes(output) && loads(source, id, graph),
  );
  return users[0]?.output === 'index' ? users.map(({ output }) => output).join('-') : null;
}

await whenStale('dist/index.js', INPUTS, async () => {
  rmSync('dist', { recursive: true, force: true });
  await build({
    input: { ...Object.fromEntries(entries.map(({ output, source }) => [output, source])), cli: 'src/cli/main.ts' },
    // The root entry imports no package, so that a page can load it without a bundler.
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && id !== 're2js',
    platform: 'neutral',
    transform: { target: 'es2023' },
    output: {
      dir: 'dist',
      chunkFileNames: 'chunks/[name]-[hash].js',
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: coreChunk, debugName: 'core' }] },
      // Less text is parsed sooner. Line breaks stay, since Node prints the whole line of an uncaught error.
      minify: { mangle: { keepNames: { class: true, function: false } }, codegen: { removeWhitespace: false } },
      comments: { jsdoc: false },
    },
    preserveEntrySignatures: 'allow-extension',
  });
  chmodSync('dist/cli.js', 0o755);
  for (const file of ['quantframe.wasm', 'worker.js']) copyFileSync(`src/generated/${file}`, `dist/${file}`);
});

if (!process.argv.includes('--no-types')) {
  await whenStale('dist/types/index.d.ts', [...INPUTS, 'tsconfig.json'], () =>
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' }),
  );
}
