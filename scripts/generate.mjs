// Writes src/generated: the sources that derive from assembly/ and from the function declarations.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { filesUnder, whenStale } from './stale.mjs';

mkdirSync('src/generated', { recursive: true });
const HAND_WRITTEN = filesUnder('src').filter((file) => !file.includes('generated'));

/** Eight characters that tell one build of a file from another, so that a stale copy of it is refused. */
const stampOf = (contents) => createHash('sha256').update(contents).digest('hex').slice(0, 8);

const moduleOf = (texts) =>
  Object.entries(texts)
    .map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`)
    .join('');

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
  const stamp = stampOf(readFileSync('src/generated/quantframe.wasm'));
  // An empty custom section, named by the stamp: its id, its size, and the length of its name.
  appendFileSync('src/generated/quantframe.wasm', `\x00\x09\x08${stamp}`);
  // Hexadecimal keeps repeated bytes looking alike, so it gzips a fifth smaller than base64.
  const hex = readFileSync('src/generated/quantframe.wasm', 'hex');
  writeFileSync('src/generated/binary.ts', moduleOf({ binary: hex, binaryStamp: stamp }));
});

await whenStale('src/generated/worker-source.ts', [...HAND_WRITTEN, 'scripts/generate.mjs'], async () => {
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2023', write: false };
  const [{ text }] = (await build({ entryPoints: ['src/workers/worker-main.ts'], ...options })).outputFiles;
  const stamp = stampOf(text);
  const given = `(globalThis.process?.getBuiltinModule?.('node:worker_threads').workerData ?? self.name)`;
  const check = `if (${given} !== '${stamp}') throw new Error('it is from another version of quantframe');\n`;
  writeFileSync('src/generated/worker.js', check + text);
  writeFileSync('src/generated/worker-source.ts', moduleOf({ workerSource: text, workerStamp: stamp }));
});

await whenStale('src/generated/arrays.ts', ['src/functions', 'src/expr', 'scripts'], async () => {
  const { arrays, builders } = await import('./typed-calls.mjs');
  writeFileSync('src/generated/arrays.ts', arrays);
  writeFileSync('src/generated/builders.ts', builders);
});
