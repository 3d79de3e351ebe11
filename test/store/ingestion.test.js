import { expect, it, vi } from 'vitest';
import { Engine, Table } from '../../src/index.js';
import { MemoryStore } from '../../src/store/external/memory-store.js';
import { MemoryStream } from '../../src/store/streams/memory-stream.js';
import { day } from '../support/market.js';

const KEYS = { id: 'id', time: 'date' };
const table = (...x) => Table.from({ id: x.map(() => 'a'), date: x.map((_, t) => day(t)), x });
const put = (t, x) => ({ upsert: [{ id: 'a', date: day(t), x }] });
const values = async (engine) => (await engine.history('x')).column('value').toValues();

it.each([{ 0: 2 }, undefined])('has no gap or double count between a store at %o and its stream', async (offsets) => {
  const [engine, stream] = [new Engine(), new MemoryStream()];
  for (const change of [put(0, 5), put(0, 1), put(1, 2), { delete: [{ id: 'a', date: day(2) }] }])
    stream.publish(change);
  const frame = await engine.frames.bind('p', new MemoryStore(table(1, 9, 9), offsets), { ...KEYS, stream });
  expect(await values(engine)).toEqual([1, 2]);
  expect(frame.generation).toMatchObject({ epoch: 4, offsets: { 0: 4 } });
  await expect(frame.apply(put(0, 0))).rejects.toMatchObject({ code: 'READ_ONLY' });
  await engine.close();
});

it('reports bad messages, ignores redelivery and outlives a broken stream', async () => {
  const [engine, log, onError] = [new Engine(), new MemoryStream('ticks'), vi.fn()];
  let calls = 0;
  async function* follow(_, signal) {
    for await (const messages of log.follow({}, signal)) {
      yield messages;
      if (++calls === 1) throw new Error('connection lost');
    }
  }
  const stream = { topic: 'ticks', end: () => log.end(), follow };
  const frame = await engine.frames.bind('p', table(1), { ...KEYS, stream, onError });
  const bad = { upsert: [...put(1, 7).upsert, ...put(2, 'seven').upsert] };
  for (const change of [put(0, 2), bad]) log.publish(change);
  await vi.waitFor(() => expect(onError).toHaveBeenCalledTimes(2), { interval: 1 });
  log.publish(put(3, 4));
  await vi.waitFor(() => expect(frame.describe()).toMatchObject({ epoch: 3, stale: false }));
  expect(await values(engine)).toEqual([2, 4]);
  expect(frame.badMessages).toMatchObject([{ topic: 'ticks', partition: 0, offset: 1, raw: bad }]);
  expect(onError.mock.calls.map(([{ code }]) => code)).toEqual(['BAD_MESSAGE', 'STALE']);
  await engine.close();
});

it('refreshes through a transform, and serves the last generation while that fails', async () => {
  const [engine, store] = [new Engine(), new MemoryStore(table(1))];
  const transform = (rows) =>
    table(
      ...rows
        .column('x')
        .toValues()
        .map((x) => 10 * x),
    );
  const frame = await engine.frames.bind('p', store, { ...KEYS, transform, refresh: 5, onError() {} });
  store.replace({ collect: () => Promise.reject(new Error('disk on fire')) });
  await vi.waitFor(() => expect(frame.describe().stale).toContain('disk on fire'));
  expect(await values(engine)).toEqual([10]);
  store.replace(table(1, 2));
  await vi.waitFor(() => expect(frame.describe().stale).toBe(false));
  expect(await values(engine)).toEqual([10, 20]);
  await engine.close();
});

it.each([{ 0: 1 }, undefined])(
  'refreshes to a store at %o that is behind its stream, and follows on',
  async (offsets) => {
    const [engine, store, stream] = [new Engine(), new MemoryStore(table(1, 2)), new MemoryStream()];
    for (const change of [put(0, 3), { delete: [{ id: 'a', date: day(1) }] }, put(3, 4)]) stream.publish(change);
    const frame = await engine.frames.bind('p', store, { ...KEYS, stream });
    const sums = [];
    await engine.subscribe('CUMSUM(x)', (result) => sums.push(result.column('value').get(0)));
    store.replace(table(3, 2, 10), offsets);
    await frame.refresh();
    stream.publish(put(4, 100));
    await vi.waitFor(() => expect(sums).toEqual([7, 17, 117]), { interval: 1 });
    expect(frame.generation).toMatchObject({ epoch: 5, offsets: { 0: 4 } });
    await engine.close();
  },
);

it('refuses a transformChange that no stream would run', async () => {
  const options = { ...KEYS, transformChange: (change) => change };
  for (const source of [table(1), new MemoryStore(table(1))]) {
    await expect(new Engine().frames.bind('p', source, options)).rejects.toThrow(/transformChange.*stream/);
  }
});

it('reshapes messages, and leaves out one that the transform refuses', async () => {
  const [engine, stream] = [new Engine(), new MemoryStream()];
  for (const change of [{ at: 1, cents: 250 }, { at: 2 }, { at: 3, cents: 100 }]) stream.publish(change);
  const transformChange = ({ at, cents }) => put(at, cents.valueOf() / 100);
  const frame = await engine.frames.bind('p', table(1), { ...KEYS, stream, transformChange, onError() {} });
  expect(await values(engine)).toEqual([1, 2.5, 1]);
  expect(frame.badMessages).toMatchObject([{ offset: 1, raw: { at: 2 } }]);
  await engine.close();
});
