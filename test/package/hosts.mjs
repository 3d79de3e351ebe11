// npm run test:hosts: the packed library in the runtimes and frameworks of hosts/package.json.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { build } from 'esbuild';
import { expected, project, run, tarball } from './project.mjs';

const answer = `éb ${expected}`;
Object.assign(process.env, {
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DENO_NO_UPDATE_CHECK: '1',
  EXPECTED: answer,
});
cpSync(join(import.meta.dirname, 'hosts'), project, { recursive: true });
await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', tarball);

const host = (name, ...args) => run(project, join(project, 'node_modules/.bin', name), ...args);

describe('hosts', { concurrency: 2 }, () => {
  it('Next.js: a server component and a client component', async () => {
    await host('next', 'build');
    const page = readFileSync(join(project, '.next/server/app/index.html'), 'utf8');
    assert.ok(page.includes(`<p>${answer}</p><p>mean 2</p>`), page);
  });

  it('Bun', async () => assert.equal(await host('bun', 'script.js'), `${answer}\n`));

  it('Deno, with no permission', async () => assert.equal(await host('deno', 'run', 'script.js'), `${answer}\n`));

  it('workerd, with nodejs_compat', async () => {
    const options = { bundle: true, format: 'esm', conditions: ['workerd'], external: ['quantframe/quantframe.wasm'] };
    await build({ ...options, absWorkingDir: project, entryPoints: ['cloudflare.js'], outdir: 'out' });
    assert.equal(await host('workerd', 'test', 'workerd.capnp'), `${answer}\n`);
  });

  for (const environment of ['node', 'jsdom']) {
    const jest = ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js', '--testMatch', '<rootDir>/in-jest.js'];
    it(`Jest: ${environment}`, () =>
      run(project, process.execPath, ...jest, `--env=${environment}`, '--setupFiles=./jest-setup.js'));
  }
});
