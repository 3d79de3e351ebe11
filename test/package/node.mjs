import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { assertRanOnWorkers, checkout, forNode, inNode, project, projectWith, run } from './project.mjs';

test('Node: import', async () => assertRanOnWorkers(await inNode(project, 'import.js')));

test('Node: require', async () => assertRanOnWorkers(await inNode(project, 'require.cjs')));

test('Node: the shipped module and worker', async () => assertRanOnWorkers(await inNode(project, 'configured.js')));

test('Node: every entry loads by require, with eval forbidden', async () => {
  const script = `console.log(${JSON.stringify(forNode)}.filter((name) => Object.keys(require(name)).length === 0))`;
  assert.equal(await run(project, process.execPath, '--disallow-code-generation-from-strings', '-e', script), '[]\n');
});

test('no script of the package asks to be run at install', () => {
  const { scripts } = JSON.parse(readFileSync(join(project, 'node_modules/quantframe/package.json'), 'utf8'));
  assert.deepEqual(
    ['preinstall', 'install', 'postinstall', 'prepare'].filter((name) => name in scripts),
    [],
  );
});

test('the command is installed', async () => {
  assert.match(await run(project, join(project, 'node_modules/.bin/quantframe'), 'functions', 'RSI'), /RSI\(x/);
});

test('an install from a git URL builds the last commit, with its types', async () => {
  const folder = await projectWith(`git+${pathToFileURL(checkout)}`);
  assertRanOnWorkers(await inNode(folder, 'import.js'));
  assert.ok(existsSync(join(folder, 'node_modules/quantframe/dist/types/index.d.ts')));
});
