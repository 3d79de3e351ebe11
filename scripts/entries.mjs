import { readFileSync } from 'node:fs';

const { name, exports } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

/** An entry's source is where its types say: dist/types/io/index.d.ts comes from src/io/index.ts. */
function entriesOf(specifier, target) {
  if (typeof target === 'string') return [];
  const { types, default: bundle, ...conditions } = target;
  if (!types) return Object.values(target).flatMap((inner) => entriesOf(specifier, inner));
  const source = types.replace(/^\.\/dist\/types(.*)\.d\.ts$/, 'src$1.ts');
  return [{ specifier, source, output: bundle.slice('./dist/'.length, -3) }, ...entriesOf(specifier, conditions)];
}

/** The modules in package.json's exports: how each is imported, its source, and its name in dist/. */
export const entries = Object.entries(exports).flatMap(([path, target]) => entriesOf(name + path.slice(1), target));
