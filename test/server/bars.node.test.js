import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Client } from '../../src/client/index.js';
import { TICK_KEYS, TICK_TYPES } from '../support/ticks.js';
import { temporary, WRITE_TOKEN, writable } from './serving.js';

const MINUTE = 60_000;
const TICKS = '/frames/m1/rows';
const ALL = { history: true };
const tick = (minute, price = minute) => ({ id: 'A', at: minute * MINUTE, price, size: 1 });
const resample = { every: '1m', columns: { Mean: 'avg(price)', Volume: 'sum(size)' } };
const m5 = { follows: 'm1', resample: { every: '5m', columns: { Total: 'sum(Volume)' } } };
const optionsOf = (own) => ({
  data: temporary(),
  datasets: { m5, m1: { columns: TICK_TYPES, ...TICK_KEYS, resample, ...own } },
});

/** The options for a copy of a running server's folder, as a crash would leave it. */
function crashed(options) {
  const data = temporary();
  cpSync(options.data, data, { recursive: true, filter: (path) => !/lock/.test(path) });
  return { ...options, data };
}

/** The closes that a client hears, with its errors. */
async function closesAt(url, formula, options) {
  const [heard, errors] = [[], []];
  const hear = ({ rows }) => heard.push(...rows.map(({ value }) => value));
  const onError = (error) => errors.push(error.code);
  const live = await new Client(url).subscribe(formula, hear, { on: 'close', onError, ...options });
  onTestFinished(() => live.close());
  return { heard, errors };
}

it.each([undefined, '10m'])('counts each tick once across restarts and crashes, with keep: %s', async (keep) => {
  const options = optionsOf({ keep });
  const first = await writable(options);
  await first.write(TICKS, [tick(0), tick(20, 1), tick(20, 1)]);
  await first.close();
  const second = await writable(options);
  await second.write(TICKS, tick(20, 4));
  await second.write(TICKS, { advance: 21 * MINUTE });
  const withoutCheckpoint = crashed(options);
  rmSync(join(withoutCheckpoint.data, 'checkpoint'));
  for (const own of [crashed(options), withoutCheckpoint]) {
    const { values, url } = await writable(own);
    expect(await values('Mean', ALL)).toEqual(keep ? [2] : [0, 2]);
    expect(await values('Total', ALL)).toEqual([1, 3]);
    const { heard } = await closesAt(url, 'Volume', { after: '1970-01-01T00:00:00Z' });
    await vi.waitFor(() => expect(heard).toEqual([3]));
  }
});

it('makes bars of a file of ticks with equal times, and makes them again when resample changes', async () => {
  const file = join(temporary(), 'ticks.csv');
  writeFileSync(file, 'id,at,price,size\nA,1970-01-01T00:00:10Z,1,1\nA,1970-01-01T00:00:10Z,3,1\n');
  const options = { data: temporary(), datasets: { m1: { files: [file], resample } } };
  const first = await writable(options);
  await first.write(TICKS, tick(1, 8));
  expect(await first.values('Mean', ALL)).toEqual([2, 8]);
  await first.close();
  const longer = { m1: { files: [file], resample: { ...resample, every: '2m' } } };
  expect(await (await writable({ ...options, datasets: longer })).values('Mean', ALL)).toEqual([4]);
});

it('refuses deletes, and writes to a frame that follows, and still restarts', async () => {
  const options = optionsOf();
  const server = await writable(options);
  expect(await server.write(TICKS, { delete: [tick(0)] })).toMatchObject({ code: 'READ_ONLY' });
  expect(await server.write('/frames/m5/rows', [tick(0)])).toMatchObject({ status: 409 });
  expect(await (await writable(crashed(options))).values('Volume', ALL)).toEqual([]);
});

/** Stops a server, writes some ticks through another on a port that no client knows, and starts the first again. */
async function whileAway(server, options, ticks) {
  await server.close();
  const hidden = await writable(options);
  await hidden.write(TICKS, ticks);
  await hidden.close();
  return writable({ ...options, port: Number(new URL(server.url).port) });
}

it('resumes closes without a gap or a repeat, even before the first, and a history from its start', async () => {
  const options = optionsOf();
  let server = await writable(options);
  const client = new Client(server.url, { token: WRITE_TOKEN });
  const { heard } = await closesAt(server.url, 'CUMSUM(Mean)', { where: 'Mean != 2' });
  let drawn;
  const draw = ({ rows, reset }) => (drawn = new Map([...(reset ? [] : drawn), ...rows.map((r) => [r.time, r.value])]));
  const live = await client.subscribe('Mean', draw, ALL);
  onTestFinished(() => live.close());
  server = await whileAway(server, options, [tick(0), tick(1), tick(2)]);
  await vi.waitFor(() => expect(heard).toEqual([0, 1]), 10_000);
  await client.append('m1', tick(3));
  server = await whileAway(server, options, [tick(4), tick(5)]);
  await client.advance('m1', 6 * MINUTE);
  await vi.waitFor(() => expect(heard).toEqual([0, 1, 6, 10, 15]), 10_000);
  await vi.waitFor(() => expect([...drawn.values()]).toEqual([0, 1, 2, 3, 4, 5]), 10_000);
});

it('tells a client that keep has dropped bars which it missed', async () => {
  const options = optionsOf({ keep: '10m' });
  const server = await writable(options);
  await server.write(TICKS, [tick(0), tick(1)]);
  const { heard, errors } = await closesAt(server.url, 'Mean');
  await whileAway(server, options, [tick(2), tick(30), tick(31)]);
  await vi.waitFor(() => expect(errors.at(-1)).toBe('BARS_DROPPED'), 10_000);
  expect(heard).toEqual([]);
});

/** The text of a stream of events, up to the first that has rows. */
async function untilRows(url, init) {
  let text = '';
  for await (const piece of (await fetch(url, init)).body.pipeThrough(new TextDecoderStream())) {
    if (/value.*\n\n/.test((text += piece))) return text;
  }
}

it("resumes an EventSource after its last event's id", async () => {
  const { url, write } = await writable(optionsOf());
  await write(TICKS, [tick(0), tick(1), tick(2)]);
  const headers = { 'last-event-id': '1970-01-01T00:00:00.000Z' };
  const text = await untilRows(`${url}/subscribe?formula=Mean&on=close&after=start`, { headers });
  expect(text.match(/^id: .*/gm)).toEqual(['id: 1970-01-01T00:00:00.000Z', 'id: 1970-01-01T00:01:00.000Z']);
});

it('gives an EventSource the history of listed ids', async () => {
  const { url, write } = await writable(optionsOf());
  await write(TICKS, { upsert: tick(1) });
  await write(TICKS, { ...tick(2), id: 'B' });
  const text = await untilRows(`${url}/subscribe?formula=Mean&history=true&ids=A,C`);
  const rows = [{ id: 'A', time: '1970-01-01T00:01:00.000Z', value: 1 }];
  expect(JSON.parse(/^data: (.*)/m.exec(text)[1])).toMatchObject({ reset: true, rows });
});
