import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Client } from '../../src/client/index.js';
import { readConfig } from '../../src/server/index.js';
import { EMPTY, serving, TOKEN, temporary } from './serving.js';

async function configured(config) {
  const folder = temporary();
  writeFileSync(join(folder, 'A.csv'), 'Date,Close\n01/02/2024,1\n02/02/2024,3\n');
  writeFileSync(join(folder, 'one.mjs'), 'export default { request: {}, run: () => 1 };');
  writeFileSync(join(folder, 'none.mjs'), 'export const x = 1;');
  writeFileSync(join(folder, 'config.json'), typeof config === 'string' ? config : `\ufeff${JSON.stringify(config)}`);
  writeFileSync(join(folder, 'B.csv'), 'Date,Rate\n2024-02-01,5\n');
  const rates = { source: 'B.csv', id: 'id', time: 'Date', fields: ['Rate'] };
  writeFileSync(join(folder, 'fields.json'), JSON.stringify({ datasets: { rates } }));
  return { folder, ...(await serving(await readConfig(join(folder, 'config.json')))) };
}
const variable = (name) => `$\u007b${name}}`;

it('serves what a file declares, with paths from its folder and secrets from the environment', async () => {
  vi.stubEnv('TEST_TOKEN', TOKEN);
  onTestFinished(() => vi.unstubAllEnvs());
  const { ask } = await configured({
    token: variable('TEST_TOKEN'),
    functions: ['TWICE(x) = 2 * x'],
    datasets: { prices: { files: ['A.csv'], read: { dates: 'dmy' }, derived: { Price: 'TWICE(Close)' } } },
    processors: { one: 'one.mjs' },
  });
  const init = { headers: { authorization: `Bearer ${TOKEN}` } };
  expect((await ask('/query', { formula: 'Price' }, init)).rows).toEqual([{ id: 'A', time: '2024-02-02', value: 6 }]);
  expect((await ask('/processors/one', {}, init)).result).toBe(1);
});

it('loads a dataset of its repository when it is first named', async () => {
  const { ask, values } = await configured({ repository: 'fields.json' });
  expect([(await ask('/frames')).frames, await values('Rate')]).toEqual([[], [5]]);
  expect((await ask('/frames')).frames).toMatchObject([{ name: 'rates' }]);
});

it.each([{ refreshSeconds: 0.02 }, { storage: 'read-through' }])('follows files that change, with %j', async (how) => {
  const { folder, ask, values } = await configured({
    datasets: { p: { files: ['B.csv'], id: 'id', time: 'Date', ...how } },
  });
  writeFileSync(join(folder, 'B.csv'), 'Date,Rate\n2024-02-01,5\n2024-02-02,6\n');
  if (how.refreshSeconds) await vi.waitUntil(async () => (await ask('/frames')).frames[0].rows === 2, 10_000);
  expect(await values('Rate')).toEqual([6]);
});

it.each([
  ['{ "port": 1, }', /config.json: The file is not JSON/],
  [{ prot: 1 }, /prot is not a known key. Did you mean port/],
  [{ port: '80' }, /port must be of type integer/],
  [{ token: variable('NOT_SET') }, /token needs the environment variable NOT_SET/],
  [{ datasets: { p: { file: ['A.csv'] } } }, /datasets.p.file is not a known key. Did you mean files/],
  [{ datasets: { p: {} } }, /datasets.p: Give one of files, store and columns/],
  [{ datasets: { p: { files: ['C.csv'] } } }, /datasets.p: .*C.csv/],
  [{ datasets: { p: { ...EMPTY, columns: { x: 'double' } } } }, /datasets.p.columns.x must be one of float/],
  [{ datasets: { p: { ...EMPTY, derived: { y: 'Clsoe' } } } }, /datasets.p: There is no column Clsoe/],
  [
    { datasets: { p: { store: { connector: 'db', table: 't' } } } },
    /datasets.p.store: There is no postgres connector db/,
  ],
  [{ connectors: { c: { type: 'mysql' } } }, /connectors.c.type must be one of postgres, kafka/],
  [{ connectors: { c: { type: 'kafka' } } }, /connectors.c.brokers is missing/],
  [{ connectors: { c: { type: 'postgres', url: 'x', urls: 'x' } } }, /connectors.c.urls is not a known key/],
  [{ functions: ['F(x) = x', 'G(x) = FF(x)'] }, /functions.1: There is no function FF/],
  [{ processors: { p: 'none.mjs' } }, /processors.p: .* has no default export/],
])('reports the mistake in %j by its key', async (config, message) => {
  await expect(configured(config)).rejects.toThrow(message);
});

it.each([
  [`{\n  "token": ${TOKEN}\n}`, 'line 2, column 12'],
  [`{ "token": "${TOKEN}",\n x }`, 'line 2, column 2'],
  [`{ "token": "${TOKEN}`, 'line 1, column 32'],
  [`{ "hosts": ["${TOKEN}",] }`, 'line 1, column 35'],
])('tells where %j stops being JSON, and none of what it says', async (text, place) => {
  const error = await configured(text).catch((thrown) => thrown);
  expect(error.message).toContain(place);
  expect(inspect(error, { depth: 9 })).not.toMatch(/a-tok|ading/);
});

it("passes on a dataset's length of bar, and an age as text, by every route", async () => {
  const bars = (name, every) => ({
    columns: { id: 'string', at: 'timestamp', [name]: 'float' },
    id: 'id',
    time: 'at',
    every,
  });
  const { url, engine, values } = await configured({ datasets: { m1: bars('Fast', '1m'), m5: bars('Slow', '5m') } });
  const at = (minute) => new Date(Date.UTC(2024, 0, 2, 10, minute));
  const minutes = [0, 1, 2, 3, 4, 5, 6].map((minute) => ({ id: 'A', at: at(minute), Fast: 1 }));
  await engine.frames.lookup('m1').upsert([...minutes, { id: 'B', at: at(3), Fast: 2 }]);
  await engine.frames.lookup('m5').upsert([0, 5].map((minute) => ({ id: 'A', at: at(minute), Slow: 10 + minute })));
  expect((await values('Fast * Slow', { history: true })).slice(0, 7)).toEqual([null, null, null, null, 10, 10, 10]);

  const client = new Client(url);
  for (const [maxAge, old] of [
    ['2m', null],
    ['5m', 2],
  ]) {
    const results = [await client.latest('Fast', { maxAge })];
    (await client.subscribe('Fast', (result) => results.push(result), { maxAge })).close();
    const events = (await fetch(`${url}/subscribe?formula=Fast&maxAge=${maxAge}`)).body.pipeThrough(
      new TextDecoderStream(),
    );
    for await (const text of events) {
      const data = /^data: (.*)/m.exec(text);
      if (data && results.push(JSON.parse(data[1]))) break;
    }
    expect(results.map(({ rows }) => rows[1].value)).toEqual([old, old, old]);
  }
  await expect(client.latest('Fast', { maxAge: 'soon' })).rejects.toThrow(/soon/);
});
