import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const { name, exports } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

/**
 * The modules in package.json's exports: how each is imported, its source, and its name in dist/. The source is where
 * its types say: dist/types/io/index.d.ts comes from src/io/index.ts.
 */
export const entries = Object.entries(exports)
  .filter(([, { types }]) => types)
  .map(([path, { types, default: bundle }]) => ({
    specifier: name + path.slice(1),
    source: types.replace(/^\.\/dist\/types(.*)\.d\.ts$/, 'src$1.ts'),
    output: basename(bundle, '.js'),
  }));
