// Bundles every entry point of package.json into dist/, with its types.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import './generate.mjs';
import { whenStale } from './stale.mjs';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

/** An entry's source is where its types say: dist/types/io/index.d.ts comes from src/io/index.ts. */
function entriesOf(target) {
  if (typeof target === 'string') return [];
  if (!target.types) return Object.values(target).flatMap(entriesOf);
  const { types, default: bundle, ...conditions } = target;
  const entry = { in: types.replace(/^\.\/dist\/types(.*)\.d\.ts$/, 'src$1.ts'), out: bundle.slice(7, -3) };
  return [entry, ...entriesOf(conditions)];
}

await whenStale('dist/index.js', ['src', 'package.json', 'scripts/build.mjs'], async () => {
  rmSync('dist', { recursive: true, force: true });
  await build({
    entryPoints: [...entriesOf(exports), { in: 'src/cli/main.ts', out: 'cli' }],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'neutral',
    target: 'es2023',
    packages: 'external',
  });
  if (!process.argv.includes('--no-types')) {
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
  }
});
