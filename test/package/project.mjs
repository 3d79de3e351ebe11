// A user's project, outside the checkout, with the packed library installed in it.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as built from '../../dist/index.js';
import { entries } from '../../scripts/entries.mjs';
import { pack } from '../../scripts/pack.mjs';
import { temporaryFolder } from '../support/temporary-folder.js';
import { mainJob } from './consumer/job.js';

export const checkout = join(import.meta.dirname, '../..');

/** Runs a program and gives its output. A failure quotes all that it printed. */
export async function run(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, timeout: 300_000 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`);
  }
}

/** Runs one of the checkout's development tools in a folder. */
export const tool = (cwd, name, ...args) => run(cwd, join(checkout, 'node_modules/.bin', name), ...args);

/** Makes a project with the files of consumer/, and runs `npm install` of one package there. */
export async function projectWith(dependency) {
  const folder = temporaryFolder();
  cpSync(join(import.meta.dirname, 'consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', '--prefer-offline', dependency);
  return folder;
}

/** Runs a script of a project in Node, and gives its checksum and how many tasks its workers ran. */
export async function inNode(folder, ...args) {
  const output = await run(folder, process.execPath, '--require', './count-tasks.cjs', ...args);
  const [checksum, tasks] = output.trim().split('\n').map(Number);
  return { checksum, tasks };
}

export const tarball = pack(temporaryFolder());
export const project = await projectWith(tarball);

/** What the main job gives on one thread in the checkout, which the other tests hold to references. */
export const expected = await mainJob(built, { threads: 1 });

const specifiers = entries.map(({ specifier }) => specifier);
/** Entries that need a client which users install themselves. */
export const connectors = specifiers.filter((name) => /\/(postgres|kafka)$/.test(name));
export const forNode = specifiers.filter((name) => !connectors.includes(name));
export const forBrowsers = forNode.filter((name) => name !== 'quantframe/server');

/** Asserts that a consumer got the right answer, from workers, and broke no rule of its page's policy. */
export function assertRanOnWorkers({ error, checksum, tasks, violations = [] }) {
  assert.deepEqual({ error, checksum, violations }, { error: undefined, checksum: expected, violations: [] });
  assert.ok(tasks > 0, 'No task ran on a worker.');
}
