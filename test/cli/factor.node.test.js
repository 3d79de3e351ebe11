import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './cli.js';

const CLOSES = { A: [1, 2, 8, 8], B: [1, 1, 2, 3], C: [2, 1, 1, 2], D: [4, 1, 0.5, 2] };
const rows = Object.entries(CLOSES).flatMap(([id, closes]) => closes.map((close, day) => `${id},${day},${close}\n`));
const { folder, run } = workspace({
  'prices.csv': `id,Day,Close\n${rows.join('')}`,
  'sectors.csv': 'id,Sector\nA,R&D\nB,R&D\nC,<Oil>\nD,<Oil>\n',
});

test('prints a summary, and writes a page that needs no other file and keeps text as text', async () => {
  const flags = ['--horizons', '1', '--buckets', '2', '--join', 'sectors.csv', '--by', 'Sector', '--out', 'r.html'];
  const { stdout, stderr } = await run(['factor', 'ROC(Close, 1) + (Close < 0)', 'prices.csv', ...flags]);
  expect(stdout, stderr).toMatch(/^horizon +times +ic +icStd.*\n.*\n +1 +2 +0 +1\.414 /);
  expect(stdout).toMatch(/^R&D +1 +2 /m);
  const page = readFileSync(join(folder, 'r.html'), 'utf8');
  expect(page).toContain('<h1>ROC(Close, 1) + (Close &#60; 0)</h1>');
  expect(page.split('id="charts"')[1]).toContain('<td class="text">&#60;Oil&#62;</td>');
  expect(page).not.toMatch(/<(script|link)[^>]+(src|href)=/);
  const { charts } = JSON.parse(/type="application\/json">(.*?)<\/script>/.exec(page)[1]);
  expect(charts[1].lines).toEqual([[null, 1, 0, null]]);
});

test('says so when there is nothing to report', async () => {
  const { code, stderr } = await run(['factor', 'ROC(Close, 9)', 'prices.csv']);
  expect([code, stderr]).toEqual([1, expect.stringContaining("the factor's warm-up")]);
});

test('gives results by time, and screens', async () => {
  const csv = async (...args) => (await run(['query', ...args, 'prices.csv', '--format', 'csv'])).stdout;
  expect(await csv('CUMSUM(CS_SUM(Close))', '--by-time', '--from', '2')).toBe('time,value\n2,24.5\n3,39.5\n');
  expect(await csv('CS_COUNT(1)', '--by', 'big = Close > 1', '--to', '0')).toBe(
    'time,big,value\n0,false,2\n0,true,2\n',
  );
  expect(await csv('s = SUM(Close, [1, 2]); r = RANK(s_2)', '--where', 'r < 4', '--ids', 'B,D')).toBe(
    'id,time,s_1,s_2,r\nB,3,3,5,2\n',
  );
});
