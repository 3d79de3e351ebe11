import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { day } from '../support/market.js';
import { workspace } from './cli.js';

const dates = Array.from({ length: 40 }, (_, t) => day(t).toISOString().slice(0, 10));
const sales = `sku,date,units\n${dates.map((date) => `tea,${date},40\n`).join('')}jam,${dates[39]},2\n`;
const plan = `sku,date,Sold,Planned\n${dates.map((date, t) => `tea,${date},${t < 38 ? 40 : ''},40\n`).join('')}`;
const { folder, run } = workspace({ 'sales.csv': sales, 'plan.csv': plan });

it('prints the forecasts, the stock and the scores, and says which items have none', async () => {
  const { code, stdout, stderr } = await run(['forecast', 'sales.csv', '--lead-time', '2']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/tea +2020-02-11 +40 .* 51\n[\s\S]*stock +shortage[\s\S]*coverage +q5 to q95/);
  expect(stderr).toMatch(/^quantframe: too short \(1 of 2 items\)/);
});

it('writes one table to a file, from standard input', async () => {
  await run(['forecast', '--show', 'items', '--service-level', '0.5', '--models', 'ses', '--out', 'stock.json'], sales);
  expect(JSON.parse(readFileSync(join(folder, 'stock.json'), 'utf8'))).toMatchObject([
    { id: 'jam', note: 'too short', stock: null },
    { id: 'tea', model: 'SES(0)', distribution: 'Poisson', stock: 40 },
  ]);
});

it('takes point forecasts', async () => {
  const { stdout } = await run([
    'forecast',
    'plan.csv',
    '--forecast',
    'planned',
    '--quantiles',
    '0.95',
    '--format',
    'csv',
  ]);
  expect(stdout).toBe('id,time,mean,variance,q95\ntea,2020-02-08,40,40,51\ntea,2020-02-09,40,40,51\n');
});

it.each([
  [['plan.csv'], /--demand. It could be Sold or Planned/],
  [['sales.csv', '--service-level', '95'], /between 0 and 1/],
  [['sales.csv', '--quantiles', 'high'], /Give a number/],
  [['sales.csv', '--out', 'sales.csv'], /one of the inputs/],
])('refuses %j', async (args, message) => {
  const { code, stderr } = await run(['forecast', ...args]);
  expect(code).toBeGreaterThan(0);
  expect(stderr).toMatch(message);
});
