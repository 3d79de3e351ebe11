import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Client, QuantframeError } from '../../src/client/index.js';
import { Table } from '../../src/index.js';
import { fromArrow, toArrowIpc } from '../../src/io/index.js';
import { bar, EMPTY, temporary, WRITE_TOKEN, writable } from '../server/serving.js';

/** A stand-in for a replica, which keeps the requests that it gets. */
async function replica(answer) {
  const requests = [];
  const server = createServer((request, response) => answer(response, requests.push(request)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
const head = (response, epoch) => response.writeHead(200, { 'Quantframe-Log': 'log', 'Quantframe-Epoch': epoch });
const at = (epoch) => (response) => head(response, epoch).end(JSON.stringify({ epoch, rows: [] }));
const refusing = (status, code) => (response) => response.writeHead(status).end(JSON.stringify({ error: { code } }));
const clientOf = (replicas, options) =>
  new Client(
    replicas.map(({ url }) => url),
    options,
  );

it('asks for screens and results by time, and follows them', async () => {
  const client = new Client((await writable()).url, { token: WRITE_TOKEN });
  await client.upsert('prices', [bar('A', 1, 1), bar('B', 1, 2), bar('C', 1, 4)]);
  const screen = { where: 'place > 1', ids: ['A', 'B', 'C'], sort: 'place', limit: 1 };
  expect((await client.latest({ x: 'Close', place: 'RANK(x)' }, screen)).rows).toMatchObject([{ id: 'B', place: 2 }]);
  const by = { big: 'Close > 1' };
  const rows = (await client.byTime('CS_SUM(Close)', { by })).rows;
  expect(rows).toMatchObject([
    { big: false, value: 1 },
    { big: true, value: 6 },
  ]);
  const results = [];
  const options = { byTime: true, by, where: 'big' };
  const subscription = await client.subscribe('CS_SUM(Close)', (result) => results.push(result.rows), options);
  onTestFinished(() => subscription.close());
  await client.upsert('prices', [bar('A', 1, 3)]);
  await vi.waitFor(() => expect(results).toEqual([[rows[1]], [{ ...rows[1], value: 9 }]]));
});

it('reads, writes and holds snapshots on a server', async () => {
  const { url } = await writable();
  const client = new Client(`${url}/`, { token: WRITE_TOKEN });
  await client.upsert('prices', [bar('A', 1, 1), { id: 'A', date: new Date('2024-01-02'), Close: 2 }]);
  const { epoch } = await client.bindFunction('TWICE(x) = 2 * x');
  const snapshot = await client.snapshot();
  await client.delete('prices', [{ id: 'A', date: '2024-01-02' }]);
  expect(await snapshot.latest({ x: 'TWICE(Close)' })).toEqual({
    epoch,
    rows: [{ id: 'A', time: '2024-01-02', x: 4 }],
  });
  expect((await fromArrow((await snapshot.arrow({ formula: 'Close', history: true })).bytes).collect()).numRows).toBe(
    2,
  );
  expect((await client.history('Close', { from: new Date(0) })).rows).toHaveLength(1);
  expect((await client.call('query', { formula: 'Close' })).rows[0].value).toBe(1);
  expect([(await client.frames())[0].name, (await client.functions()).at(-1).name]).toEqual(['prices', 'TWICE']);
  await snapshot.release();
  await expect(snapshot.latest('Close')).rejects.toMatchObject({ code: 'SNAPSHOT_EXPIRED' });
  await expect(client.subscribe('Clsoe', () => {})).rejects.toMatchObject({ code: 'UNKNOWN_COLUMN' });
});

it('sends an infinity as itself, and refuses an invalid Date', async () => {
  const client = new Client((await writable()).url, { token: WRITE_TOKEN });
  await client.upsert('prices', [bar('A', 1, Infinity), bar('B', 30, -Infinity)]);
  const { bytes } = await client.arrow({ formula: 'Close', maxAge: Infinity });
  expect((await fromArrow(bytes).collect()).column('value').toValues()).toEqual([Infinity, -Infinity]);
  await expect(client.latest('Close', { at: new Date('x') })).rejects.toMatchObject({ code: 'BAD_ARGUMENT' });
});

it('does not repeat a processor that was refused after it had begun', async () => {
  const run = vi.fn(() => Promise.reject(new QuantframeError('STALE', 'The store is away.')));
  const { url } = await writable({ processors: { order: { request: { type: 'object' }, run } } });
  await expect(new Client(url).call('order')).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  expect(run).toHaveBeenCalledOnce();
});

it('keeps 64-bit ids apart, in queries and subscriptions, and leaves small ones as numbers', async () => {
  const prices = { ...EMPTY, columns: { ...EMPTY.columns, id: 'bigint' } };
  const { url, write } = await writable({ datasets: { prices } });
  const client = new Client(url, { token: WRITE_TOKEN });
  const ids = ['-9007199254740993', 7, '1234567890123456789', '1234567890123456790'];
  await client.upsert(
    'prices',
    ids.map((id) => bar(BigInt(id), 1, 1e20)),
  );
  const results = [await client.latest('Close'), await client.history('Close')];
  (await client.subscribe('Close', (result) => results.push(result))).close();
  const expected = ids.map((id) => ({ id, time: '2024-01-01', value: 1e20 }));
  expect(results.map(({ rows }) => rows)).toEqual([expected, expected, expected]);
  await client.delete('prices', [{ id: results[0].rows[2].id, date: '2024-01-01' }]);
  expect((await client.latest('Close')).rows).toEqual(expected.toSpliced(2, 1));
  const rounded = await write('/frames/prices/rows', '[{"id":1234567890123456789,"date":"2024-01-01","Close":1}]');
  expect(rounded.status).toBe(400);
});

it('takes no part of an answer for the whole, wherever it ends', async () => {
  // The column's bytes are those of the end-of-stream marker.
  const arrow = toArrowIpc(Table.from({ x: [0xffffffffn] }), { format: 'stream' });
  const json = Buffer.from('{"epoch":1,"rows":[]}');
  let body;
  const { url } = await replica((response) => head(response, 1).end(body));
  const rest = await replica((response) => head(response, 2).end(whole));
  let whole;
  for (whole of [arrow, json]) {
    for (let length = 0; length <= whole.length; length += whole === arrow ? 4 : 1) {
      body = whole.subarray(0, length);
      const client = new Client([url, rest.url], { hedgeMs: Infinity });
      await (whole === arrow ? client.arrow({ formula: 'x' }) : client.latest('x'));
      expect(rest.requests.splice(0)).toHaveLength(length < whole.length ? 1 : 0);
    }
  }
});

it('waits for as long as Retry-After says', async () => {
  const times = [];
  const busy = await replica((response, count) => {
    times.push(Date.now());
    (count === 1 ? refusing(503, 'OVERLOADED') : at(1))(response.setHeader('Retry-After', 1));
  });
  await clientOf([busy]).latest('x');
  expect(times[1] - times[0]).toBeGreaterThan(950);
});

describe('with several replicas', () => {
  it('passes over those that are down, busy or cut off, and stays with the one that answers', async () => {
    const [down, busy, good] = [await replica(), await replica(refusing(503, 'OVERLOADED')), await replica(at(1))];
    const cut = await replica((response) => head(response, 1).write('{"epo', () => response.destroy()));
    down.close();
    const client = clientOf([down, busy, cut, good], { hedgeMs: Infinity });
    for (const _ of [1, 2]) expect((await client.latest('x')).epoch).toBe(1);
    expect([busy, cut, good].map(({ requests }) => requests.length)).toEqual([1, 1, 2]);
    good.close();
    await expect(clientOf([down, good]).latest('x')).rejects.toMatchObject({ code: 'UNREACHABLE' });
  });

  it('hedges a read that stalls, before or during its answer, and cancels the loser', async () => {
    const [mute, good] = [await replica(() => {}), await replica(at(1))];
    const halted = await replica((response) => head(response, 1).write('{'));
    expect((await clientOf([mute, halted, good], { hedgeMs: 50 }).latest('x')).epoch).toBe(1);
    await vi.waitUntil(() => [mute, halted].every(({ requests }) => requests[0].socket.closed));
    await expect(clientOf([mute], { timeoutMs: 50 }).latest('x')).rejects.toMatchObject({ code: 'TIMED_OUT' });
    await expect(clientOf([mute]).latest('x', { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  it('repeats neither a bad request nor a write that may have taken effect', async () => {
    const [strict, good] = [await replica(refusing(400, 'SYNTAX')), await replica(at(1))];
    const [lost, busy] = [await replica((response) => response.destroy()), await replica(refusing(503, 'OVERLOADED'))];
    await expect(clientOf([strict, good]).latest('x')).rejects.toMatchObject({ code: 'SYNTAX' });
    await expect(clientOf([lost, good]).upsert('prices', [])).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(good.requests).toHaveLength(0);
    expect((await clientOf([busy, good]).upsert('prices', [])).epoch).toBe(1);
  });

  it('waits for a replica that is behind what it has seen, and never takes an older answer', async () => {
    const { url, ask, write } = await writable();
    const { epoch, response } = await ask('/frames');
    const headers = (ahead) => ({
      'Quantframe-Log': response.headers.get('quantframe-log'),
      'Quantframe-Epoch': ahead,
    });
    const leader = await replica((reply) => reply.writeHead(200, headers(epoch + 1)).end('{}'));
    const client = new Client([leader.url, url], { timeoutMs: 1500 });
    await client.latest('Close');
    leader.close();
    await expect(client.latest('Close')).rejects.toMatchObject({ code: 'TIMED_OUT' });
    const answer = client.latest('Close');
    await write('/frames/prices/rows', [bar('A', 1, 1)]);
    expect((await answer).epoch).toBe(epoch + 1);
  });
});

describe('a subscription', () => {
  it('resumes after a restart', async () => {
    const [data, seen] = [temporary(), []];
    const first = await writable({ data });
    await first.write('/frames/prices/rows', [bar('A', 1, 1)]);
    const live = await new Client(first.url).subscribe('Close', ({ rows }) => seen.push(rows[0].value));
    onTestFinished(live.close);
    expect(seen).toEqual([1]);
    await first.close();
    const second = await writable({ data, port: Number(new URL(first.url).port) });
    await second.write('/frames/prices/rows', [bar('A', 1, 2)]);
    await vi.waitUntil(() => seen.at(-1) === 2, 10_000);
  });

  it('leaves a silent replica, and skips what it has had', async () => {
    const sending = (epochs) => (response) =>
      head(response, 0).write(epochs.map((epoch) => `event: 0\ndata: {"epoch":${epoch}}\n\n`).join(''));
    const [first, second, seen] = [await replica(sending([1, 2])), await replica(sending([2, 3])), []];
    const live = await clientOf([first, second]).subscribe('x', ({ epoch }) => seen.push(epoch), { stallMs: 300 });
    onTestFinished(live.close);
    await vi.waitUntil(() => seen.length === 3, 10_000);
    expect([seen, second.requests[0].headers['quantframe-after']]).toEqual([[1, 2, 3], 'log=2']);
  });
});

describe('several subscriptions', () => {
  const streamsOf = ({ logs }) => logs.filter(({ route }) => route === '/subscriptions').length;

  it('share a connection across clients, and hear of neither a neighbour that comes, goes or fails, nor a slow one', async () => {
    const server = await writable();
    const seen = [[], [], [], [], []];
    const subscribe = async (i, formula = `Close + ${i}`) => {
      const live = await new Client(server.url).subscribe(formula, ({ rows }) => {
        seen[i].push(rows[0].value);
        if (i === 0) return new Promise(() => {});
      });
      onTestFinished(live.close);
      return live;
    };
    await server.write('/frames/prices/rows', [bar('A', 1, 10)]);
    const lives = await Promise.all([0, 1, 2].map((i) => subscribe(i)));
    expect(streamsOf(server)).toBe(1);
    await expect(subscribe(4, 'Clsoe')).rejects.toMatchObject({ code: 'UNKNOWN_COLUMN' });
    await expect(subscribe(4, 5)).rejects.toMatchObject({ code: 'BAD_REQUEST' });
    await subscribe(3);
    lives[1].close();
    await server.write('/frames/prices/rows', [bar('A', 1, 20)]);
    await vi.waitUntil(() => seen[2].length > 1 && seen[3].length > 1, 10_000);
    expect(seen).toEqual([[10], [11], [12, 22], [13, 23], []]);
    await vi.waitUntil(async () => (await server.metrics()).includes('quantframe_subscriptions 3'));
  });

  it('go on while one of them is broken, and that one resumes once it is mended', async () => {
    const { url, write } = await writable();
    await write('/frames/prices/rows', [bar('A', 1, 1)]);
    await write('/functions', { definition: 'F(x) = -x' });
    const [client, seen, errors] = [new Client(url), {}, []];
    for (const formula of ['Close', 'F(Close)']) {
      const onError = ({ code }) => errors.push([formula, code]);
      onTestFinished(
        (await client.subscribe(formula, ({ rows }) => (seen[formula] = rows[0].value), { onError })).close,
      );
    }
    await write('/functions', { definition: 'F(x) = Nothing', replace: true });
    await write('/frames/prices/rows', [bar('A', 1, 2)]);
    await vi.waitUntil(() => seen.Close === 2 && errors.length > 1, 10_000);
    await write('/functions', { definition: 'F(x) = 10 * x', replace: true });
    await vi.waitUntil(() => seen['F(Close)'] === 20, 10_000);
    expect(new Set(errors.map(String))).toEqual(new Set(['F(Close),UNKNOWN_COLUMN']));
  });
});
