import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readCsv, readSeries, toCsv } from '../../../src/io/index.js';
import { csvPieces } from '../../../src/io/write/csv.js';

const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
afterAll(() => rmSync(folder, { recursive: true }));

function written(name, text) {
  writeFileSync(join(folder, name), text);
  return { path: join(folder, name) };
}

test('workers read a file whose ranges begin inside quotes, and name the right line', async () => {
  const note = (row) => `a,"${row % 7}"\n${'1,2,3\n'.repeat(40)}z`;
  const ROWS = 40_000;
  const rows = Array.from(
    { length: ROWS },
    (_, row) => `${row},"${note(row).replaceAll('"', '""')}",${row === 39_000 ? 'oops' : 1}\n`,
  );
  const text = `\ufeffn,note,x\n${rows.join('')}`;
  for (const input of [written('notes.csv', text), new Blob([text]), new Blob([text]).stream()]) {
    const table = await (await readCsv(input, { threads: 2 })).collect();
    expect(table.numRows).toBe(ROWS);
    expect(
      table
        .column('n')
        .toArray()
        .every((n, row) => n === row),
    ).toBe(true);
    expect(
      table
        .column('note')
        .toValues()
        .every((cell, row) => cell === note(row)),
    ).toBe(true);
    expect(() => table.column('x').chunks).toThrow(`line ${2 + 42 * 39_000}:`);
  }
});

test('workers write what the calling thread does', async () => {
  const text = `id,x,y\n${Array.from({ length: 400_000 }, (_, row) => `é${row % 999},${row % 10 || ''},${row}.5\n`).join('')}`;
  const table = await (await readCsv(text)).collect();
  const pieces = [];
  for await (const piece of csvPieces(table, 2)) pieces.push(piece.slice());
  expect(Buffer.concat(pieces).toString() === text).toBe(true);
  expect(toCsv(table) === text).toBe(true);
});

test('a file that has the header of the first is still read as it is written', async () => {
  mkdirSync(join(folder, 'alike'));
  written('alike/A.csv', 'Date;Close;Open\n13/03/2024;1.5;1.5\n');
  written('alike/B.csv', 'Date;Close;Open\n03/14/2024;1.250;2,5\n');
  written('alike/C.csv', 'Date;Close;Open\n15/03/2024;3.5;3.5;\n');
  const { frame } = await readSeries({ path: join(folder, 'alike') }, { uses: ['Close'] });
  expect(toCsv(await frame.collect())).toBe('id,Date,Close\nA,2024-03-13,1.5\nB,2024-03-14,1250.0\nC,2024-03-15,3.5\n');
});

test('files that are read together keep their own rows, lines and ids', async () => {
  mkdirSync(join(folder, 'many'));
  const header = 'Ticker,Date,Close,Open\n';
  written('many/1.csv', `${header}A,2024-03-11,1.5,1\n`);
  written('many/2.csv', `${header}BCPC,2024-03-11,2.5,1\nBCPC,2024-03-12,,`);
  written('many/3.csv', `${header}BCpC,2024-03-11,,1\nBCpC,2024-03-12,3.5,1\n`);
  const read = async () => (await readSeries({ path: join(folder, 'many') }, { uses: ['Close'] })).frame.collect();
  const rows = 'Ticker,Date,Close\nA,2024-03-11,1.5\nBCPC,2024-03-11,2.5\nBCpC,2024-03-11,\nBCpC,2024-03-12,3.5\n';
  expect(toCsv(await read())).toBe(rows);
  for (const odd of [
    `${header}\nD,2024-03-11,4.5,1\nSource: a test\n`,
    'Ticker,Date,Open,Close\nD,2024-03-11,1,4.5\n',
  ]) {
    written('many/4.csv', odd);
    expect(toCsv(await read())).toBe(`${rows}D,2024-03-11,4.5\n`);
  }
  written('many/4.csv', `${header}D,2024-03-11,4.5,1\nD,,4.5,1\n`);
  await expect(read()).rejects.toThrow('4.csv, line 3: column Date is empty');
});
