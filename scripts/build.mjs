// Bundles every entry point of package.json into dist/, with its types.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';
import { entries } from './entries.mjs';
import './generate.mjs';
import { whenStale } from './stale.mjs';

const INPUTS = ['src', 'package.json', 'scripts/build.mjs'];

await whenStale('dist/index.js', INPUTS, async () => {
  rmSync('dist', { recursive: true, force: true });
  await build({
    input: { ...Object.fromEntries(entries.map(({ output, source }) => [output, source])), cli: 'src/cli/main.ts' },
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    platform: 'neutral',
    transform: { target: 'es2023' },
    // Users read the comments in the types. Here they would only be parsed at every start.
    output: { dir: 'dist', chunkFileNames: 'chunks/[name]-[hash].js', comments: { jsdoc: false } },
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
