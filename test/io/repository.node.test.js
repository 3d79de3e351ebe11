import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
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

it('reads a repository by URL, finds its sources beside where it was moved to, and refreshes them', async () => {
  const dataset = (source, field, more) => ({ source, id: 'firm', time: 'date', fields: [field], ...more });
  const datasets = {
    prices: dataset('prices.csv?token=secret', 'Price', { refresh: 60_000 }),
    lost: dataset('lost.csv', 'x'),
    partial: dataset('prices.csv', 'y', { subset: 'firm == 7' }),
    local: dataset(new URL('./none.csv', import.meta.url).href, 'z'),
  };
  const prices = (price) => `symbol,firm,date,Price\n,7,2024-01-02,${price}\nB,8,2024-01-02,1\n`;
  const files = { '/v2/schema.json': JSON.stringify({ datasets }), '/v2/prices.csv': prices(9) };
  const server = createServer(({ url }, response) => {
    const body = files[url.split('?')[0]];
    if (url === '/schema.json') response.writeHead(302, { location: '/v2/schema.json' }).end();
    else response.writeHead(body ? 200 : 404, { etag: `"${body?.length}"`, connection: 'close' }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());

  const engine = new Engine();
  engine.frames.attach(await openRepository(`http://127.0.0.1:${server.address().port}/schema.json`));
  const values = async () => (await engine.latest('Price')).column('value').toValues();
  expect(await values()).toEqual([9, 1]);
  const frame = engine.frames.lookup('prices');
  await frame.refresh();
  expect(frame.describe()).toMatchObject({ epoch: 0, source: expect.stringMatching(/prices\.csv$/) });
  files['/v2/prices.csv'] = prices(10);
  await frame.refresh();
  expect(await values()).toEqual([10, 1]);
  await expect(engine.latest('x')).rejects.toThrow('status 404');
  await expect(engine.latest('y')).rejects.toThrow('downloaded whole');
  await expect(engine.latest('z')).rejects.toThrow('from a file: address');
  await engine.close();
});
