// Writes src/generated: the sources that derive from assembly/ and from the function declarations.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { filesUnder, whenStale } from './stale.mjs';

mkdirSync('src/generated', { recursive: true });
const HAND_WRITTEN = filesUnder('src').filter((file) => !file.includes('generated'));

await whenStale('src/generated/binary.ts', ['assembly', 'scripts/generate.mjs'], async () => {
  const { main } = await import('assemblyscript/asc');
  const options =
    '-O3 --enable simd --runtime stub --noAssert --disableWarning 112 --use abort= --initialMemory 4 --exportTable'.split(
      ' ',
    );
  // Whatever a file in assembly/kernels exports is a kernel, so there is no list of them to keep.
  const entries = ['assembly/scratch.ts', ...filesUnder('assembly/kernels')];
  const { error } = await main([...entries, ...options, '-o', 'src/generated/quantframe.wasm'], process);
  if (error) throw error;
  const base64 = readFileSync('src/generated/quantframe.wasm', 'base64');
  writeFileSync('src/generated/binary.ts', `export const binary: string = '${base64}';\n`);
});

await whenStale('src/generated/worker-source.ts', [...HAND_WRITTEN, 'scripts/generate.mjs'], async () => {
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2023', write: false };
  const [{ text }] = (await build({ entryPoints: ['src/workers/worker-main.ts'], ...options })).outputFiles;
  writeFileSync('src/generated/worker.js', text);
  writeFileSync('src/generated/worker-source.ts', `export const workerSource: string = ${JSON.stringify(text)};\n`);
});

await whenStale('src/generated/arrays.ts', ['src/functions', 'src/expr', 'scripts'], async () => {
  const { arrays, builders } = await import('./typed-calls.mjs');
  writeFileSync('src/generated/arrays.ts', arrays);
  writeFileSync('src/generated/builders.ts', builders);
});
