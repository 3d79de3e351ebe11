// Bundles every entry point of package.json into dist/, with its types.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { build } from 'rolldown';
import { entries } from './entries.mjs';
import './generate.mjs';
import { whenStale } from './stale.mjs';
import { withoutProse } from './without-prose.mjs';

const INPUTS = ['src', 'package.json', 'scripts/build.mjs', 'scripts/without-prose.mjs'];

/** The modules that importing a source loads at once. */
function loadedBy(source, graph) {
  const ids = new Set([resolve(source)]);
  for (const id of ids) for (const imported of graph.getModuleInfo(id)?.importedIds ?? []) ids.add(imported);
  ids.delete(resolve(source));
  return ids;
}

/**
 * Left alone, a bundler makes a chunk for each combination of entries that share a module, and importing the root
 * then reads dozens of files. These groups keep it to a few, and keep the binary out of what a client loads.
 */
function coreChunk(id, graph) {
  if (!loadedBy('src/index.ts', graph).has(id)) return null;
  // Apart, so that the bundle of a program that uses only Engine can leave it out.
  if (id.startsWith(resolve('src/api/frame') + sep)) return 'core-frame';
  // What only the root uses stays in its file, which spares passing each of its exports from one chunk to another.
  if (graph.getModuleInfo(id).importers.every((importer) => importer === resolve('src/index.ts'))) return null;
  const light = entries.filter(({ output }) => ['arrays', 'client'].includes(output));
  const users = light.filter(({ source }) => loadedBy(source, graph).has(id));
  return ['core', ...users.map(({ output }) => output)].join('-');
}

await whenStale('dist/index.js', INPUTS, async () => {
  rmSync('dist', { recursive: true, force: true });
  await build({
    input: { ...Object.fromEntries(entries.map(({ output, source }) => [output, source])), cli: 'src/cli/main.ts' },
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    plugins: [withoutProse],
    platform: 'neutral',
    transform: { target: 'es2023' },
    output: {
      dir: 'dist',
      // Short names parse faster. Line breaks stay, since Node prints the whole line of an uncaught error.
      minify: {
        compress: true,
        mangle: { keepNames: { class: true, function: false } },
        codegen: { removeWhitespace: false },
      },
      // One character outside ASCII would make the engine hold a whole file in two bytes a character.
      charset: 'ascii',
      chunkFileNames: 'chunks/[name]-[hash].js',
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: coreChunk, debugName: 'core' }] },
      // Users read the comments in the types. Here they would only be parsed at every start.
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
