// Holds imports to the layering of docs/architecture.md: a folder may use only its own level and those below, and no
// files import each other in a circle. Imports of types count too. No two files export a type of one name.
import { readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { filesUnder } from './stale.mjs';

const OUTSIDE = ['cli', 'server', 'client', 'connectors', 'spark'];
const INSIDE = [
  'worker',
  'io',
  'index',
  'api',
  'live',
  'store',
  'ops',
  'runtime',
  'plan',
  'functions',
  'expr',
  'data',
  'wasm',
  'errors',
];

/** Public names, each of which two entry points had to give to different things. */
const SHARED_NAMES = ['Input', 'Stream'];

const layerOf = (file) => file.split(sep)[1].replace(/\.ts$/, '');
const isOutside = (file) => OUTSIDE.includes(layerOf(file));
const levelOf = (file) => INSIDE.indexOf(layerOf(file));
const isWritten = (file) => file.endsWith('.ts') && layerOf(file) !== 'generated';

const faults = [];
const imports = new Map();
const definitions = new Map();
for (const file of filesUnder('src').filter(isWritten)) {
  if (levelOf(file) < 0 && !isOutside(file)) faults.push(`${file} is in no layer`);
  const source = readFileSync(file, 'utf8');
  for (const [, name] of source.matchAll(/^export (?:abstract )?(?:interface|type|class) (\w+)/gm)) {
    const other = definitions.get(name) ?? file;
    if (other !== file && !SHARED_NAMES.includes(name)) faults.push(`${other} and ${file} both export ${name}`);
    definitions.set(name, file);
  }
  const specifiers = Array.from(source.matchAll(/(?:from|import\(?) ?'([^'\s]+)'/g), ([, name]) => name);
  for (const name of specifiers) if (name.startsWith('node:') && !isOutside(file)) faults.push(`${file} uses ${name}`);
  const targets = specifiers
    .filter((name) => name.startsWith('.'))
    .map((name) => join(dirname(file), name).replace(/\.js$/, '.ts'))
    .filter(isWritten);
  for (const target of targets) if (levelOf(target) < levelOf(file)) faults.push(`${file} imports ${target}`);
  imports.set(file, new Set(targets));
}

const cleared = new Set();
function findCircles(file, path) {
  if (path.includes(file)) faults.push(`A circle: ${[...path.slice(path.indexOf(file)), file].join(' > ')}`);
  else if (!cleared.has(file)) {
    for (const target of imports.get(file) ?? []) findCircles(target, [...path, file]);
    cleared.add(file);
  }
}
for (const file of imports.keys()) findCircles(file, []);

console.log(faults.length > 0 ? faults.join('\n') : 'Imports follow the layers, without circles.');
process.exitCode = faults.length > 0 ? 1 : 0;
