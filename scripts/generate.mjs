// Writes src/generated: the sources that derive from assembly/ and from the function declarations.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { filesUnder, whenStale } from './stale.mjs';

mkdirSync('src/generated', { recursive: true });
const KERNEL_SOURCES = [
  'assembly',
  'scripts/generate.mjs',
  'scripts/rotate-loops.mjs',
  'scripts/bindings.mjs',
  'scripts/subset-binary.mjs',
];
const HAND_WRITTEN = filesUnder('src').filter((file) => !file.includes('generated'));

/** Eight characters that tell one build of a file from another, so that a stale copy of it is refused. */
const stampOf = (contents) => createHash('sha256').update(contents).digest('hex').slice(0, 8);

const moduleOf = (texts) =>
  Object.entries(texts)
    .map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`)
    .join('');

const OPTIONS =
  '-O3 --converge --enable simd --runtime stub --noAssert --disableWarning 112 --use abort= --initialMemory 4 --exportTable';
/** Puts the instances of each driver side by side, where gzip finds what they share. */
const PASSES = ['--runPasses', 'reorder-functions-by-name'];

/** Whatever a file in one of these exports is a kernel, so there is no list of them to keep. */
const ENTRIES = ['scratch.ts', 'kernels', 'tables', 'windows', 'formats', 'csv'];
/** The sources of the kernels that quantframe/arrays can call. Its functions get one of two binaries with no others. */
const FOR_ARRAYS = /^assembly.(scratch|kernels.(?!transpose|moves|copies))/;
/** The smaller binary, which serves the functions of one series, also lacks these. */
const NOT_FOR_SERIES =
  /buckets|ranks|group-statistics|least-squares|poisson|distribution|cdf-table|integer|trigonometry|cascades|recur/;

await whenStale('src/generated/bindings.ts', KERNEL_SOURCES, async () => {
  const { main } = await import('assemblyscript/asc');
  const { rotateLoops } = await import('./rotate-loops.mjs');
  const { bindingsOf } = await import('./bindings.mjs');
  const { functionsIn, subsetOf } = await import('./subset-binary.mjs');
  const entries = ENTRIES.flatMap((entry) => filesUnder(`assembly/${entry}`));
  const file = 'src/generated/quantframe.wasm';
  let program;
  const transforms = [rotateLoops, { afterInitialize: (initialized) => void (program = initialized) }];
  const { error, stderr } = await main([...entries, ...OPTIONS.split(' '), ...PASSES, '-o', file], { transforms });
  // The optimiser remarks on its last round, which is of no interest.
  process.stderr.write(String(stderr).replace(/^Last converge.*\s*/m, ''));
  if (error) throw error;
  const binaryStamp = stampOf(readFileSync(file));
  const forArrays = functionsIn(program, (path) => FOR_ARRAYS.test(path));
  const forSeries = functionsIn(program, (path) => FOR_ARRAYS.test(path) && !NOT_FOR_SERIES.test(path));
  const inlined = (names) => Buffer.from(subsetOf(readFileSync(file), names)).toString('hex');
  const subsets = { arraysBinary: inlined(forArrays), seriesBinary: inlined(forSeries) };
  writeFileSync('src/generated/binary-subsets.ts', moduleOf(subsets));
  writeFileSync('src/generated/series-kernels.json', JSON.stringify(forSeries));
  // An empty custom section, named by the stamp: its id, its size, and the length of its name.
  appendFileSync(file, `\x00\x09\x08${binaryStamp}`);
  writeFileSync('src/generated/binary.ts', moduleOf({ binary: readFileSync(file, 'hex') }));
  writeFileSync('src/generated/binary-stamp.ts', moduleOf({ binaryStamp }));
  writeFileSync('src/generated/bindings.ts', bindingsOf(program));
});

await whenStale('src/generated/worker-source.ts', [...HAND_WRITTEN, ...KERNEL_SOURCES], async () => {
  const output = { format: 'iife', strict: true, minify: true, charset: 'ascii', codeSplitting: false };
  const options = { platform: 'browser', transform: { target: 'es2023' }, write: false, output };
  const [{ code: text }] = (await build({ input: 'src/worker.ts', ...options })).output;
  const stamp = stampOf(text);
  const given = `(globalThis.process?.getBuiltinModule?.('node:worker_threads').workerData ?? self.name)`;
  const check = `if (${given} !== '${stamp}') throw new Error('it is from another version of quantframe');\n`;
  writeFileSync('src/generated/worker.js', check + text);
  writeFileSync('src/generated/worker-source.ts', moduleOf({ workerSource: text, workerStamp: stamp }));
});

await whenStale('src/generated/arrays.ts', ['src/functions', 'src/expr', 'scripts', 'assembly/kernels'], async () => {
  const { arrays, builders, columnBuilders } = await import('./typed-calls.mjs');
  writeFileSync('src/generated/arrays.ts', arrays);
  writeFileSync('src/generated/builders.ts', builders);
  writeFileSync('src/generated/column-builders.ts', columnBuilders);
});

// The Zstandard decoder leaves it to its users to find its binary, and only an inlined one works in every bundler.
await whenStale('src/generated/zstd-binary.ts', ['package.json', 'scripts/generate.mjs'], () => {
  const file = (name) => readFileSync(`node_modules/@tootallnate/zstd-wasm/${name}`);
  const module = moduleOf({ zstdBinary: file('dist/zstd.wasm').toString('hex') });
  writeFileSync('src/generated/zstd-binary.ts', `/*!\n${file('c/ZSTD-LICENSE')}*/\n${module}`);
});
