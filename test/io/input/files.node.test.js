import { createReadStream, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { readCsv, readSeries } from '../../../src/io/index.js';

const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
afterAll(() => rmSync(folder, { recursive: true }));
const files = { 'B.CSV': 'x\n2\n', 'BRK.A.csv': 'x\n3\n', 'A.csv': 'x\n1\n', '._A.csv': '\0', 'notes.md': 'x\n4\n' };
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
mkdirSync(join(folder, 'empty'));
const rowsOf = async (input) => (await (await readCsv(input)).collect()).toRows();

test('reads a path, a file URL and a Node stream', async () => {
  const path = join(folder, 'A.csv');
  for (const input of [{ path }, pathToFileURL(path), createReadStream(path)]) {
    expect(await rowsOf(input)).toEqual([{ x: 1 }]);
  }
});

test("reads a folder's data files in order of name", async () => {
  expect(await rowsOf({ path: folder })).toEqual([
    { id: 'A', x: 1 },
    { id: 'B', x: 2 },
    { id: 'BRK.A', x: 3 },
  ]);
});

test('names a path that it cannot read', async () => {
  await expect(readCsv({ path: join(folder, 'C.csv') })).rejects.toThrow('C.csv: there is no such file or folder');
  await expect(readCsv({ path: join(folder, 'empty') })).rejects.toThrow('has no data files');
});

test.each([readCsv, readSeries])('%o lets no string reach a file, or tell whether one exists', async (read) => {
  for (const path of [folder, join(folder, 'A.csv'), join(folder, 'absent.csv'), `${pathToFileURL(folder)}/A.csv`]) {
    for (const input of [path, [path]]) await expect(read(input)).rejects.toThrow('pass { path }');
  }
});

test('reads a file of any name', async () => {
  expect(await rowsOf({ path: join(folder, 'notes.md') })).toEqual([{ x: 4 }]);
});
