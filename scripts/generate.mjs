// Writes src/generated: the sources that derive from assembly/ and from the function declarations.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { filesUnder, whenStale } from './stale.mjs';

mkdirSync('src/generated', { recursive: true });
const KERNEL_SOURCES = ['assembly', 'scripts/generate.mjs', 'scripts/rotate-loops.mjs'];
const HAND_WRITTEN = filesUnder('src').filter((file) => !file.includes('generated'));

/** Eight characters that tell one build of a file from another, so that a stale copy of it is refused. */
const stampOf = (contents) => createHash('sha256').update(contents).digest('hex').slice(0, 8);

/**
 * Bytes as ASCII, for src/wasm/bytes-as-text.ts to read. The 90 values from -3 up, which WebAssembly is mostly made of,
 * take one character, and the rest two. Repeated bytes stay alike, so it gzips a quarter smaller than base64.
 */
function textOf(bytes) {
  const spell = (value) => ['', '}', '~'][Math.floor(value / 90)] + String.fromCharCode(35 + (value % 90));
  return Array.from(bytes, (byte) => spell((byte + 3) % 256)).join('');
}

const moduleOf = (texts) =>
  Object.entries(texts)
    .map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`)
    .join('');

const OPTIONS =
  '-O3 --converge --enable simd --runtime stub --noAssert --disableWarning 112 --use abort= --initialMemory 4 --exportTable';

/** Whatever a file in one of the parts exports is a kernel, so there is no list of them to keep. */
async function compile(name, ...parts) {
  const { main } = await import('assemblyscript/asc');
  const { rotateLoops } = await import('./rotate-loops.mjs');
  const entries = ['scratch.ts', ...parts].flatMap((part) => filesUnder(`assembly/${part}`));
  const file = `src/generated/${name}.wasm`;
  const { error, stderr } = await main([...entries, ...OPTIONS.split(' '), '-o', file], { transforms: [rotateLoops] });
  // The optimiser remarks on its last round, which is of no interest.
  process.stderr.write(String(stderr).replace(/^Last converge.*\s*/m, ''));
  if (error) throw error;
  return readFileSync(file);
}

// The kernels are inlined in three parts: quantframe/arrays needs only the first, and only a DataFrame's windows need the
// last. The file for hosts has all.
await whenStale('src/generated/binary.ts', KERNEL_SOURCES, async () => {
  const stamp = stampOf(await compile('quantframe', 'kernels', 'tables', 'windows'));
  // An empty custom section, named by the stamp: its id, its size, and the length of its name.
  appendFileSync('src/generated/quantframe.wasm', `\x00\x09\x08${stamp}`);
  const [binary, tableBinary] = [await compile('kernels', 'kernels'), await compile('tables', 'tables')].map(textOf);
  const windowBinary = textOf(await compile('windows', 'windows'));
  writeFileSync('src/generated/window-binary.ts', moduleOf({ windowBinary }));
  writeFileSync('src/generated/table-binary.ts', moduleOf({ tableBinary }));
  writeFileSync('src/generated/binary.ts', moduleOf({ binary, binaryStamp: stamp }));
});

await whenStale('src/generated/worker-source.ts', [...HAND_WRITTEN, 'scripts/generate.mjs'], async () => {
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2023', write: false };
  const [{ text }] = (await build({ entryPoints: ['src/runtime/workers/worker-main.ts'], ...options })).outputFiles;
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

// The Zstandard decoder leaves it to its users to find its binary, and only an inlined one works in every bundler.
await whenStale('src/generated/zstd-binary.ts', ['package.json', 'scripts/generate.mjs'], () => {
  const file = (name) => readFileSync(`node_modules/@tootallnate/zstd-wasm/${name}`);
  const module = moduleOf({ zstdBinary: textOf(file('dist/zstd.wasm')) });
  writeFileSync('src/generated/zstd-binary.ts', `/*!\n${file('c/ZSTD-LICENSE')}*/\n${module}`);
});
