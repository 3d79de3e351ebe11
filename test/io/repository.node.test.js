import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Engine } from '../../src/index.js';
import { openRepository } from '../../src/io/repository.js';

it('binds files on demand, joins them, and refreshes when one changes', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'repository-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const dataset = (source, field) => ({ source, id: 'id', time: 'date', fields: [field] });
  write('prices.csv', 'id,date,Price\nA,2024-01-02,10\nA,2024-01-03,12\n');
  write('reports.csv', 'id,date,EPS\nA,2023-12-01,2\n');
  const datasets = {
    prices: dataset('prices.csv', 'Price'),
    reports: dataset('reports.csv', 'EPS'),
    other: dataset('none', 'x'),
  };
  write('schema.json', JSON.stringify({ datasets }));

  const engine = new Engine();
  engine.frames.attach(await openRepository(join(folder, 'schema.json')));
  const ratios = async () => (await engine.history('Price / EPS')).column('value').toValues();
  expect(await Promise.all([ratios(), ratios()])).toEqual([
    [5, 6],
    [5, 6],
  ]);
  expect(engine.frames.list()).toHaveLength(2);
  await expect(engine.latest('Prize')).rejects.toThrow('Did you mean Price?');
  write('reports.csv', 'id,date,EPS\nA,2023-12-01,2\nA,2024-01-03,4\nA,2024-04-01,9\n');
  await engine.frames.lookup('reports').refresh();
  expect(await ratios()).toEqual([5, 3]);
});
