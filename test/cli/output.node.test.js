import { once } from 'node:events';
import {
  chmodSync,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { writeTo } from '../../src/cli/output/destination.js';
import { sparkline } from '../../src/cli/output/sparklines.js';
import { workspace } from './cli.js';

const { folder, start, run } = workspace({
  'mine/twice.qf': 'TWICE(x) = 2 * x',
  'in.csv': 'id,Date,x\n=A,2024-03-11,1\n=A,2024-03-12,3\n=A,2024-03-13,8\n',
  'long.csv': `t,x\n${Array.from({ length: 50_000 }, (_, t) => `${t},1\n`).join('')}`,
  'kept/old.csv': 'old',
});
const read = (name) => readFileSync(join(folder, name), 'utf8');

test('a history in a table is followed by sparklines', async () => {
  const { stdout } = await run(['query', 'x', 'in.csv', '--history']);
  expect(stdout).toMatch(/^=A +2024-03-12 +3$/m);
  expect(stdout).toMatch(/^=A +2024-03-11 +2024-03-13 +▁▃█ +8$/m);
  expect(sparkline(Float64Array.of(Number.NaN, Number.NaN, 0, 2, 8, 8), 3)).toBe(' ▁█');
  expect(sparkline(new Float64Array(25).fill(0.1), 3)).toBe('▅▅▅');
});

test('Arrow and Parquet go out and come back in, by file and by pipe', async () => {
  await run(['query', 'y = 2 * x', 'in.csv', '--history', '--out', 'out.parquet']);
  const { bytes } = await run(['query', 'z = DIFF(y)', 'out.parquet', '--history', '--format', 'arrow']);
  expect((await run(['query', 'z', '--format', 'csv'], bytes)).stdout).toBe("id,time,value\n'=A,2024-03-13,10\n");
});

test('--out changes a file only on success, and keeps its permissions and links', async () => {
  const old = join(folder, 'kept/old.csv');
  chmodSync(old, 0o600);
  symlinkSync(old, join(folder, 'link.csv'));
  expect((await run(['query', 'nothing', 'in.csv', '--out', 'link.csv'])).code).toBe(1);
  const failing = (function* () {
    yield 'half';
    throw new Error('failed');
  })();
  await expect(writeTo(old, failing)).rejects.toThrow('failed');
  expect([read('kept/old.csv'), readdirSync(join(folder, 'kept'))]).toEqual(['old', ['old.csv']]);

  expect(await run(['query', 'x', 'in.csv', '--out', 'link.csv'])).toMatchObject({ code: 0, stdout: '' });
  expect(read('kept/old.csv')).toContain('2024-03-13,8');
  expect([statSync(old).mode & 0o777, lstatSync(join(folder, 'link.csv')).isSymbolicLink()]).toEqual([0o600, true]);
});

test('--out refuses an input, and a folder that is not there', async () => {
  expect((await run(['query', 'x', '.', '--out', 'in.csv'])).stderr).toContain('in.csv is one of the inputs');
  expect((await run(['query', 'x', 'in.csv', '--out', 'no/x.csv'])).stderr).toContain('Cannot write no/x.csv');
});

test('--out works beside a folder of functions', async () => {
  const args = ['query', 'TWICE(x)', 'in.csv', '--functions', 'mine', '--out', 'twice.json'];
  expect(await run(args)).toMatchObject({ code: 0, stderr: '' });
  expect(JSON.parse(read('twice.json'))[0].value).toBe(16);
});

test('--out adds to a descriptor that is open, and does not replace its file', async () => {
  const descriptor = openSync(join(folder, 'log.txt'), 'a');
  writeSync(descriptor, 'before ');
  await writeTo(`/dev/fd/${descriptor}`, ['result']);
  writeSync(descriptor, ' after');
  closeSync(descriptor);
  expect(read('log.txt')).toBe('before result after');
});

test('a closed pipe ends the command quietly', async () => {
  const child = start(['query', 'x', 'long.csv', '--history', '--format', 'json']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
});
