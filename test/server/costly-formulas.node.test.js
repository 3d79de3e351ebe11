import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Client } from '../../src/client/index.js';
import { Table } from '../../src/index.js';
import { day, engineOver, market } from '../support/market.js';
import { serving } from './serving.js';

async function servingMarket(size, limits, threads = 1) {
  const engine = await engineOver(market(size), { threads });
  onTestFinished(() => engine.close());
  const server = await serving({ engine, limits });
  const liveBytes = async () => Number(/^quantframe_live_bytes (\d+)/m.exec(await server.metrics())[1]);
  return { ...server, liveBytes, prices: engine.frames.lookup('prices') };
}

/** The result of some work, once it is clear that /health was answered all along. */
async function whileHealthy({ ask }, work) {
  let done = false;
  const result = work.finally(() => (done = true));
  result.catch(() => {});
  while (!done) {
    const began = Date.now();
    expect((await ask('/health')).response.status).toBe(200);
    expect(Date.now() - began).toBeLessThan(3000);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return result;
}

async function subscribe({ url }, formula, errors = []) {
  const live = await new Client(url).subscribe(formula, () => {}, { onError: (error) => errors.push(error) });
  onTestFinished(live.close);
  return live;
}

describe('the state of subscriptions', () => {
  it('follows the rows that exist, however long the window is', async () => {
    const server = await servingMarket({ series: 500, days: 20 });
    const before = process.memoryUsage.rss();
    const { response } = await whileHealthy(server, server.ask('/subscribe?formula=SMA(Close,1000000)'));
    await server.prices.upsert([{ id: 'S0000', date: day(20), Close: 1 }]);
    expect(response.status).toBe(200);
    expect(await server.liveBytes()).toBeLessThan(2 ** 20);
    expect(process.memoryUsage.rss() - before).toBeLessThan(200 * 2 ** 20);
    await response.body.cancel();
  });

  it('is refused past the limit, alone or together, until another leaves', async () => {
    const size = { series: 100, days: 400 };
    const measured = await servingMarket(size);
    await subscribe(measured, 'SMA(Close, 20)');
    const server = await servingMarket(size, { liveBytes: Math.ceil(1.5 * (await measured.liveBytes())) });
    expect(await server.ask('/subscribe', { formula: 'SMA(Close, 40)' })).toMatchObject({ status: 422 });
    const first = await subscribe(server, 'SMA(Close, 20)');
    await expect(subscribe(server, 'SMA(Open, 20)')).rejects.toThrow(/limits.liveBytes/);
    first.close();
    await vi.waitUntil(async () => (await server.metrics()).includes('quantframe_subscriptions 0'));
    await subscribe(server, 'SMA(Open, 20)');
  });

  it('ends one that outgrows the limit, and the write goes through', async () => {
    const server = await servingMarket({ series: 1, days: 100 }, { liveBytes: 5000 });
    const errors = [];
    await subscribe(server, 'Close + EMA(Close, 5)', errors);
    await server.prices.upsert(Array.from({ length: 2000 }, (_, i) => ({ id: `N${i}`, date: day(99), Close: i })));
    await vi.waitUntil(() => errors.length > 0);
    expect([errors[0].code, await server.liveBytes()]).toEqual(['QUERY_TOO_LARGE', 0]);
    expect(await server.values('Close')).toHaveLength(2001);
  });
});

describe.each([1, 2])('on %i threads, a formula that would take half a minute', (threads) => {
  const formula = 'CCI(Close, Close, Close, 100000)';

  it('is stopped as a query when its time is up', async () => {
    const server = await servingMarket({ series: 1, days: 200_000 }, { runSeconds: 1 }, threads);
    const answer = await whileHealthy(server, server.ask('/query', { formula, history: true }));
    expect(answer).toMatchObject({ status: 503, code: 'TIMED_OUT' });
    expect(await whileHealthy(server, server.values('Close'))).toHaveLength(1);
  });

  it('is stopped as an update, and lets the write finish', async () => {
    const server = await servingMarket({ series: 1, days: 10 }, { runSeconds: 2 }, threads);
    const errors = [];
    const live = await subscribe(server, formula, errors);
    const rows = Table.from(market({ series: 1, days: 200_000 }));
    const began = Date.now();
    await whileHealthy(server, server.prices.upsert(rows));
    await vi.waitUntil(() => errors.length > 0);
    live.close();
    expect(errors[0].message).toMatch(/An update took too long/);
    expect(Date.now() - began).toBeLessThan(10_000);
  });
});
