import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { afterAll } from 'vitest';

const CLI = join(import.meta.dirname, '../../dist/cli.js');

/** A temporary folder with these files, and ways to run the built command in it. */
export function workspace(files) {
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const start = (args) => spawn(process.execPath, [CLI, ...args], { cwd: folder });
  const run = async (args, input) => {
    const child = start(args);
    child.stdin.end(input);
    const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, stdout: String(bytes), stderr, bytes };
  };
  return { folder, start, run };
}
