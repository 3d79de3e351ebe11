// Each message's remedies are pasted into a shell, and must give the right values.
import { exec } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './cli.js';
import { remediesIn } from './remedies.js';

const [ONE, TWO] = ['2024-05-06', '2024-05-07'];
const latin = (text) => Buffer.from(text, 'latin1');

/** Each case: a file, a formula, and for each remedy in turn the newest values, or the remedies of the next message. */
const CASES = {
  'bars without a header': [
    `2024.05.06,09:00,5,8,4,7,90\n2024.05.07,09:00,7,9,3,6,80\n`,
    'close',
    { '--columns date,time,open,high,low,close,volume': [6] },
  ],
  'ticks without a header': [
    '20240506 090000001,5,6\n20240506 090000250,7,8\n',
    'column3',
    { '--columns time,column2,column3': { "--time-format 'yyyyMMdd HHmmssSSS'": [8] } },
  ],
  'a named zone': ['at,x\n2024-05-06 09:30:00 Asia/Tokyo,5\n', 'x', { "--time-format 'yyyy-MM-dd HH:mm:ss VV'": [5] }],
  'two rows with one key': [
    `Symbol,Board,Date,x\nA,P,${ONE},1\nA,Q,${ONE},2\n`,
    'x',
    { '--id Symbol,Board': [1, 2], '--duplicates first': [1], '--duplicates last': [2] },
  ],
  'ids that disagree': [
    `isin,ticker,date,x\nX1,A,${ONE},1\nX1,B,${TWO},2\n`,
    'x',
    { '--id isin': [2], '--id ticker': [1, 2], '--id isin,ticker': [1, 2], '--no-id': [2] },
  ],
  'two tables': [
    `Date,x\n${ONE},1\n${TWO},2\n\nYearly figures\nYear,x\n2024,9\n`,
    'x',
    { '--lines 1-4': [2], '--lines 5-': [9] },
  ],
  'two tables of different widths': [
    `Date,x\n${ONE},1\n${TWO},2\n\nDate,x,y,z\n${ONE},7,1,1\n${TWO},8,1,1\n${'2024-05-08'},9,1,1\n`,
    'x',
    { '--lines 1-4': [2], '--lines 5-': [9] },
  ],
  'a long remark': [
    `Date,x\n${ONE},"Trading's halted, pending news from the company's own board"\n${TWO},2\n`,
    'x',
    { "--missing 'Trading'\\''s halted, pending news from the company'\\''s own board'": [2], '--text x': ['2'] },
  ],
  'periods across': ['sku,w1,w2\na,1,2\nb,3,4\n', 'sales', { '--wide sales': [2, 4] }],
  'dates across': [
    'Country,1/2/24,1/3/24\nFiji,1,2\nPeru,3,4\n',
    'value',
    { '--dates dmy': { '--wide value': [2, 4] }, '--dates mdy': { '--wide value': [2, 4] } },
  ],
  'names across': [`Date,gold,oil\n${ONE},1,2\n`, 'Close', { '--wide Close': [1, 2] }],
  'an open decimal mark': [`Date;x\n${ONE};1,250\n`, 'x', { "--decimal '.'": [1250], "--decimal ','": [1.25] }],
  'two times': [`"Opened, local",Closed,x\n${TWO},${ONE},1\n${ONE},${TWO},2\n`, 'x', { "--time 'Opened, local'": [1] }],
  'a name twice': [`Date,"a,b",x,x\n${ONE},0,1,2\n`, 'x', { "--columns 'Date,a\\,b,x,x_4'": [1] }],
  'another encoding': [latin(`Date,Stück\n${ONE},3\n`), '`Stück`', { '--encoding windows-1252': [3] }],
  'two lists in JSON': [
    `{"bars":[{"date":"${ONE}","x":1}],"splits":[{"date":"${ONE}","x":2}]}`,
    'x',
    { '--table bars': [1] },
  ],
};

const { folder } = workspace(Object.fromEntries(Object.values(CASES).map(([content], i) => [`${i}.txt`, content])));
const shell = (command) =>
  new Promise((resolve) => exec(command, { cwd: folder }, (_, stdout, stderr) => resolve({ stdout, stderr })));

async function follow(command, expected) {
  const { stdout, stderr } = await shell(command);
  if (Array.isArray(expected)) return expect(stderr || JSON.parse(stdout).map(({ value }) => value)).toEqual(expected);
  expect(remediesIn(stderr), stderr).toEqual(expect.arrayContaining(Object.keys(expected)));
  for (const [remedy, next] of Object.entries(expected)) await follow(`${command} ${remedy}`, next);
}

test.each(Object.entries(CASES).map(([name, own], i) => [name, i, ...own]))(
  'follows the remedies for %s',
  (_, i, __, formula, expected) =>
    follow(
      `"${process.execPath}" "${join(import.meta.dirname, '../../dist/cli.js')}" query '${formula}' ${i}.txt --format json`,
      expected,
    ),
);
