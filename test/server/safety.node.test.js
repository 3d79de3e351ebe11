import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serve } from '../../src/server/index.js';
import { engineOver, market } from '../support/market.js';
import { bar, EMPTY, serving, stalling, TOKEN, temporary, WRITE_TOKEN, writable } from './serving.js';

const bearing = (token) => ({ headers: { authorization: `Bearer ${token}` } });

async function headOf(url, headers) {
  const [response] = await once(get(`${url}/frames`, { headers }), 'response');
  return response.resume();
}

describe('access', () => {
  it.each([
    [{ host: '0.0.0.0' }, /needs a token/],
    [{ host: '::' }, /needs a token/],
    [{ token: 'short' }, /^token must have at least 16 characters.$/],
    [{ token: TOKEN, writeToken: TOKEN }, /must differ/],
    [{ origins: ['*'] }, /origins.0/],
    [{ limits: { queu: 1 } }, /limits.queu is not a known key. Did you mean queue/],
  ])('does not start with %j', async (options, message) => {
    await expect(serve({ port: 0, ...options })).rejects.toThrow(message);
  });

  it('asks for the token everywhere but at health and readiness', async () => {
    const { ask, write } = await writable({ token: TOKEN, processors: { w: { request: {}, writes: true, run() {} } } });
    for (const path of ['/frames', '/metrics', '/subscribe?formula=1', '/nothing'])
      expect((await ask(path)).status).toBe(401);
    expect((await ask('/frames', undefined, bearing(`${TOKEN}x`))).status).toBe(401);
    for (const token of [TOKEN, WRITE_TOKEN])
      expect((await ask('/frames', undefined, bearing(token))).frames).toHaveLength(1);
    for (const path of ['/health', '/ready']) expect((await ask(path)).response.status).toBe(200);
    for (const path of ['/frames/prices/rows', '/functions', '/processors/w']) {
      expect([(await ask(path, {})).status, (await ask(path, {}, bearing(TOKEN))).status]).toEqual([401, 403]);
    }
    expect((await write('/processors/w', {})).status).toBe(200);
  });

  it('takes no writes without both a write token and a data folder', async () => {
    for (const options of [{}, { writeToken: WRITE_TOKEN }, { data: temporary() }]) {
      const { write, url } = await serving({ datasets: { prices: EMPTY }, ...options });
      expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
      expect(await write('/frames/prices/rows', [bar('A', 1, 1)])).toMatchObject({ status: 403, code: 'READ_ONLY' });
      expect((await write('/functions', { definition: 'F(x) = x' })).status).toBe(403);
    }
  });

  it('refuses hosts and origins that are not listed', async () => {
    const { url, ask } = await serving({ hosts: ['Data.example'], origins: ['https://app.example'] });
    const statusOf = async (headers) => (await headOf(url, headers)).statusCode;
    for (const host of ['localhost:1', 'data.example:443', '[::1]:80']) expect(await statusOf({ host })).toBe(200);
    for (const host of ['other.example', 'localhost.example']) expect(await statusOf({ host })).toBe(403);
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
      expect(await statusOf({ origin })).toBe(403);
    expect(await statusOf({ 'sec-fetch-site': 'cross-site' })).toBe(403);
    const { response } = await ask('/query', undefined, {
      method: 'OPTIONS',
      headers: { origin: 'https://app.example' },
    });
    expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([
      204,
      'https://app.example',
    ]);
  });

  it('takes a page of its own origin, whatever a proxy has done to the scheme and the host', async () => {
    const { url } = await serving({ hosts: ['data.example'] });
    const statusOf = async (headers) => (await headOf(url, { origin: 'https://data.example', ...headers })).statusCode;
    expect([await statusOf({ host: 'data.example' }), await statusOf({ 'sec-fetch-site': 'same-origin' })]).toEqual([
      200, 200,
    ]);
    expect(await statusOf({ host: 'data.example', 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await statusOf({ host: 'data.example:8443' })).toBe(403);
  });

  it('takes neither a path nor code from a request', async () => {
    const { write } = await writable();
    for (const body of ['prices.csv', '"prices.csv"', { upsert: 'prices.csv', delete: [] }, { path: 'prices.csv' }]) {
      expect((await write('/frames/prices/rows', body)).status).toBe(400);
    }
    expect((await write('/functions', { definition: { name: 'F', run: '() => 1' } })).status).toBe(400);
  });
});

describe('limits', () => {
  it.each([
    ['bodyBytes', 413, { formula: `Close${' '.repeat(3e6)}` }],
    ['pendingBytes', 503, { formula: `Close${' '.repeat(200)}` }],
    ['formulaLength', 413, { formula: `Close${' '.repeat(200)}` }],
    ['resultCells', 422, { formula: 'Close', history: true }],
    ['queryBytes', 422, { formula: 'DECILE(Close)', history: true }],
  ])('refuses a request past %s, and answers the next', async (name, status, body) => {
    const engine = await engineOver(market({ series: 3, days: 50 }));
    const { ask } = await serving({ engine, limits: { [name]: 100 } });
    expect(await ask('/query', body)).toMatchObject({ status, error: { message: expect.stringContaining('100') } });
    expect((await ask('/query', { formula: 'Close' })).status).toBe(200);
  });

  it('counts a body that does not say how long it is', async () => {
    const { ask } = await serving({ limits: { bodyBytes: 100 } });
    const body = new Blob([' '.repeat(3e6)]).stream();
    expect((await ask('/query', {}, { body, duplex: 'half' })).status).toBe(413);
  });

  it('gives a 503 once the queue is full, while light requests and writes go by', async () => {
    const { processor, calls, go } = stalling({ isHeavy: () => true });
    const { ask, write, values } = await writable({ processors: { slow: processor }, limits: { queue: 3 } });
    const answers = Array.from({ length: 6 }, () => ask('/processors/slow', {}));
    const refused = await Promise.race(answers);
    expect([refused.code, refused.response.headers.get('retry-after'), calls.length]).toEqual(['OVERLOADED', '1', 2]);
    await write('/frames/prices/rows', [bar('A', 1, 1)]);
    expect(await values('Close')).toEqual([1]);
    go();
    expect((await Promise.all(answers)).map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 503]);
  });

  it('moves a large query to the heavy queue before it runs, and lets a small history by', async () => {
    const { processor, calls, go } = stalling({ isHeavy: () => true });
    const engine = await engineOver(market({ series: 100, days: 1000 }));
    const { ask, metrics } = await serving({
      engine,
      processors: { slow: processor },
      limits: { running: 1, runningHeavy: 1 },
    });
    const slow = ask('/processors/slow', {});
    await vi.waitUntil(() => calls.length);
    const large = ask('/query', {
      formula: Array.from({ length: 150 }, (_, i) => `CUMSUM(RANK(Close + ${i}))`).join('+'),
    });
    await vi.waitUntil(async () => (await metrics()).includes('requests_waiting{lane="heavy"} 1'), 10_000);
    expect((await ask('/query', { formula: 'Close', history: true, to: '2020-01-02' })).rows).toHaveLength(200);
    go();
    expect([(await slow).status, (await large).status]).toEqual([200, 200]);
  });

  it('aborts a request whose time is up', async () => {
    const { processor, calls } = stalling();
    const { ask } = await serving({ processors: { slow: processor }, limits: { runSeconds: 0.2 } });
    expect(await ask('/processors/slow', {})).toMatchObject({ status: 503, code: 'TIMED_OUT' });
    expect(calls[0].signal.aborted).toBe(true);
  });

  it('aborts a request whose client has left, but not one that was sharing its answer', async () => {
    const { processor, calls, go } = stalling({ pure: true });
    const { ask } = await serving({ processors: { slow: processor } });
    const leaving = new AbortController();
    const first = ask('/processors/slow', {}, { signal: leaving.signal }).catch((error) => error.name);
    await vi.waitUntil(() => calls.length);
    const second = ask('/processors/slow', {});
    await ask('/health');
    leaving.abort();
    await vi.waitUntil(() => calls[0].signal.aborted);
    go();
    expect([await first, (await second).result]).toEqual(['AbortError', 'done']);
  });

  it('answers light queries and small histories while every large answer is stuck behind a reader', async () => {
    const engine = await engineOver(market({ series: 200, days: 2000 }));
    const large = await engine.history('Close');
    const processors = { large: { request: {}, run: () => large } };
    const { url, ask, values, metrics } = await serving({ engine, processors, limits: { sending: 2 } });
    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    const stall = (path, body) =>
      fetch(url + path, { method: 'POST', body: JSON.stringify(body), signal: leaving.signal }).catch(() => {});
    for (let i = 0; i < 2; i++) {
      // Holding the response keeps the collector from closing its connection.
      const unread = await stall('/processors/large', {});
      onTestFinished(() => unread.body.cancel().catch(() => {}));
    }
    for (let i = 0; i < 4; i++) stall('/processors/large', {});
    for (let i = 0; i < 4; i++) stall('/query', { formula: `Close + ${i}`, history: true });
    await vi.waitUntil(async () => /requests_waiting{lane="sending"} [6-8]/.test(await metrics()), 20_000);
    expect(await values('Close')).toHaveLength(200);
    const { rows, response } = await ask('/query', { formula: 'Close', history: true, to: '2020-04-09' });
    expect([rows.length, response.headers.get('quantframe-rows')]).toEqual([20_000, '20000']);
    // Had those waited, the readers' time would have run out.
    expect(await metrics()).toMatch(/waiting{lane="sending"} [6-8]/);
  });

  it('frees the place of a client that stops reading a long answer', async () => {
    const engine = await engineOver(market({ series: 200, days: 2000 }));
    const { url, metrics } = await serving({ engine, limits: { runSeconds: 2 } });
    const response = await fetch(new URL('/query', url), {
      method: 'POST',
      body: '{"formula":"Close","history":true}',
    });
    await vi.waitUntil(async () => (await metrics()).includes('requests_running{lane="sending"} 0'), 30_000);
    await expect(response.text()).rejects.toThrow();
  });
});

it('answers the requests in hand before it stops, and takes no more', async () => {
  const { processor, calls, go } = stalling();
  const { ask, close } = await serving({ processors: { slow: processor } });
  const answer = ask('/processors/slow', {});
  await vi.waitUntil(() => calls.length);
  const closed = close();
  await expect(ask('/ready')).rejects.toThrow();
  go();
  expect((await answer).result).toBe('done');
  await closed;
});
