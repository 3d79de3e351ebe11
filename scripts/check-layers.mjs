// Holds imports to the layering of docs/architecture.md: a folder may use only its own level and those below.
import { readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { filesUnder } from './stale.mjs';

const OUTSIDE = ['cli', 'server', 'client', 'connectors', 'spark'];
const LEVELS = [
  OUTSIDE,
  ['io', 'index'],
  ['engine', 'frame', 'arrays'],
  ['catalog'],
  ['exec', 'workers'],
  ['plan'],
  ['functions'],
  ['expr'],
  ['column', 'wasm'],
  ['errors'],
];

const layerOf = (file) => file.split(sep)[1].replace(/\.[jt]s$/, '');
const levelOf = (file) => LEVELS.findIndex((level) => level.includes(layerOf(file)));

const faults = [];
for (const file of filesUnder('src').filter((name) => name.endsWith('.ts') && layerOf(name) !== 'generated')) {
  if (levelOf(file) < 0) faults.push(`${file} is in no layer`);
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/(?:from|import\(?) ?'([^'\s]+)'/g)) {
    if (specifier.startsWith('node:') && !OUTSIDE.includes(layerOf(file))) faults.push(`${file} uses ${specifier}`);
    if (!specifier.startsWith('.')) continue;
    const target = join(dirname(file), specifier);
    if (layerOf(target) !== 'generated' && levelOf(target) < levelOf(file)) faults.push(`${file} imports ${target}`);
  }
}
console.log(faults.length > 0 ? faults.join('\n') : 'Imports follow the layers.');
process.exitCode = faults.length > 0 ? 1 : 0;
