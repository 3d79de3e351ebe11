// Writes src/generated: the sources that derive from assembly/ and from the function declarations.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { filesUnder, whenStale } from './stale.mjs';

mkdirSync('src/generated', { recursive: true });

await whenStale('src/generated/binary.ts', ['assembly', 'scripts/generate.mjs'], async () => {
  const { main } = await import('assemblyscript/asc');
  const options =
    '-O3 --enable simd --runtime stub --noAssert --disableWarning 112 --use abort= --initialMemory 4'.split(' ');
  // Whatever a file in assembly/kernels exports is a kernel, so there is no list of them to keep.
  const entries = ['assembly/scratch.ts', ...filesUnder('assembly/kernels')];
  const { error } = await main([...entries, ...options, '-o', 'src/generated/quantframe.wasm'], process);
  if (error) throw error;
  const base64 = readFileSync('src/generated/quantframe.wasm', 'base64');
  writeFileSync('src/generated/binary.ts', `export const binary: string = '${base64}';\n`);
});
