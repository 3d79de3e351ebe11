import { once } from 'node:events';
import { get } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { bar, EMPTY, writable } from './serving.js';

const ROWS = '/frames/prices/rows';

/** Follows a formula as EventSource would. */
async function follow(url, formula, headers) {
  const [response] = await once(get(`${url}/subscribe?${new URLSearchParams({ formula })}`, { headers }), 'response');
  onTestFinished(() => response.destroy());
  let text = '';
  response.setEncoding('utf8').on('data', (piece) => (text += piece));
  const events = () => Array.from(text.matchAll(/^data: (.*)\n\n/gm), ([, data]) => JSON.parse(data));
  const reach = (epoch) => vi.waitUntil(() => events().find((event) => event.epoch >= epoch), 20_000);
  return { response, events, reach, text: () => text };
}

it('sends what a query would get at each epoch, and follows a function that is replaced', async () => {
  const other = { ...EMPTY, columns: { id: 'string', date: 'date', Rate: 'float' } };
  const { url, write, ask, engine } = await writable({ datasets: { prices: EMPTY, other } });
  await write('/functions', { definition: 'F(x) = SMA(x, 2)' });
  const { reach, response } = await follow(url, 'F(Close)');
  expect(response.headers['content-type']).toBe('text/event-stream');
  for (const change of [
    () => write(ROWS, [bar('A', 1, 1), bar('A', 2, 3), bar('line\nbreak', 2, 1)]),
    () =>
      write('/frames/other/rows', [{ id: 'A', date: '2024-01-01', Rate: 1 }]).then(() => write(ROWS, [bar('A', 2, 5)])),
    () => write('/functions', { definition: 'F(x) = -x', replace: true }),
    () => engine.frames.lookup('prices').upsert([bar('A', 3, 9)]),
  ]) {
    await change();
    const { epoch, rows } = await ask('/query', { formula: 'F(Close)' });
    expect(await reach(epoch)).toEqual({ epoch, rows });
  }
});

it('gives a slow reader the newest result, not a backlog', async () => {
  const { url, write } = await writable();
  await write(
    ROWS,
    Array.from({ length: 2000 }, (_, i) => bar(`${i}`.padEnd(500), 1, i)),
  );
  const { response, events, reach } = await follow(url, 'Close');
  response.pause();
  let epoch;
  for (let i = 0; i < 60; i++) ({ epoch } = await write(ROWS, [bar('Z', 1, i)]));
  response.resume();
  expect((await reach(epoch)).rows.at(-1).value).toBe(59);
  expect(events().length).toBeLessThan(30);
});

it('refuses a bad formula and too many subscriptions, and frees the place of one that leaves', async () => {
  const { url, ask, metrics, close } = await writable({ limits: { subscriptions: 3, liveFormulas: 2 } });
  expect(await ask('/subscribe', { formula: 'Clsoe' })).toMatchObject({ status: 400, code: 'UNKNOWN_COLUMN' });
  const [first, second] = [await follow(url, 'Close'), await follow(url, '-Close')];
  expect((await ask('/subscribe', { formula: 'Close + 1' })).error.message).toMatch(/liveFormulas/);
  await follow(url, 'Close');
  expect(await ask('/subscribe', { formula: 'Close' })).toMatchObject({ status: 429 });
  second.response.destroy();
  await vi.waitUntil(async () => (await metrics()).includes('quantframe_subscriptions 2'));
  await (await follow(url, 'Close + 1')).reach(1);
  await Promise.all([once(first.response, 'end'), close()]);
});

it('resumes after Last-Event-ID, unless that is from another log', async () => {
  const { url, write } = await writable();
  const { epoch } = await write(ROWS, [bar('A', 1, 1)]);
  const first = await follow(url, 'Close');
  await first.reach(epoch);
  const [, id] = /^id: (.*)/m.exec(first.text());
  const resumed = await follow(url, 'Close', { 'Last-Event-ID': id });
  await (await follow(url, 'Close', { 'Last-Event-ID': 'other=1000' })).reach(epoch);
  await resumed.reach((await write(ROWS, [bar('A', 1, 2)])).epoch);
  expect(resumed.events().map(({ rows }) => rows[0].value)).toEqual([2]);
  const ahead = await follow(url, 'Close', { 'Last-Event-ID': `${id}000`, accept: 'text/event-stream' });
  await once(ahead.response, 'end');
  expect([ahead.response.statusCode, ahead.events()[0].error.code]).toEqual([200, 'BEHIND']);
});
