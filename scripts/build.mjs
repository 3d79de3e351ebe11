// Bundles every entry point of package.json into dist/, with its types.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, readFileSync, rmSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';
import { entries } from './entries.mjs';
import './generate.mjs';
import { whenStale } from './stale.mjs';

const INPUTS = ['src', 'package.json', 'scripts/build.mjs'];

/** Marks a module as the copy that belongs to quantframe/arrays. */
const COPY = '?arrays';
/** What all entries must have in common: the classes of errors, and what `configure` was given. */
const COMMON = /src.(errors.|expr.formula-error|wasm.host)/;
const sourceOf = ({ output, source }) => (output === 'arrays' ? resolve(source) + COPY : resolve(source));

/**
 * Gives quantframe/arrays a copy of the modules that it uses, without the whole binary. Each of its functions brings a
 * subset instead, so a bundle of one carries nothing for tables or files.
 */
const arraysCopy = {
  name: 'arrays-copy',
  async resolveId(specifier, importer) {
    if (specifier.endsWith(COPY)) return specifier;
    if (!importer?.endsWith(COPY)) return null;
    const { id } = await this.resolve(specifier, importer.replace(COPY, ''));
    return COMMON.test(id) ? id : id + COPY;
  },
  load(id) {
    if (!id.endsWith(COPY)) return null;
    const isBinary = /generated.binary\.ts/.test(id);
    return {
      code: isBinary ? "export const binary = '';" : readFileSync(id.replace(COPY, ''), 'utf8'),
      moduleType: 'ts',
    };
  },
};

/** Whether importing an entry's source loads a module at once. */
function loads(source, id, graph) {
  const ids = new Set([source]);
  for (const each of ids) for (const imported of graph.getModuleInfo(each)?.importedIds ?? []) ids.add(imported);
  return id !== source && ids.has(id);
}

/**
 * Left alone, the bundler makes a chunk for each combination of entries that share a module. Importing the root then
 * reads two dozen files, and takes twice as long. So its modules are split only by whether the small entries use them.
 */
function coreChunk(id, graph) {
  const users = entries.filter(
    (entry) => ['index', 'arrays', 'client'].includes(entry.output) && loads(sourceOf(entry), id, graph),
  );
  return users[0]?.output === 'index' ? users.map(({ output }) => output).join('-') : null;
}

await whenStale('dist/index.js', INPUTS, async () => {
  rmSync('dist', { recursive: true, force: true });
  await build({
    input: { ...Object.fromEntries(entries.map((entry) => [entry.output, sourceOf(entry)])), cli: 'src/cli/main.ts' },
    // The root entry imports no package, so that a page can load it without a bundler.
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && id !== 're2js',
    plugins: [arraysCopy],
    platform: 'neutral',
    transform: { target: 'es2023' },
    output: {
      dir: 'dist',
      chunkFileNames: 'chunks/[name]-[hash].js',
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: coreChunk, debugName: 'core' }] },
      // Less text is parsed sooner. Line breaks stay, since Node prints the whole line of an uncaught error.
      minify: { mangle: { keepNames: { class: true, function: false } }, codegen: { removeWhitespace: false } },
      comments: { jsdoc: false },
      // V8 keeps text with one other character at two bytes each, and is slower to decode it.
      charset: 'ascii',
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
