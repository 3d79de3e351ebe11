import { expect, it, onTestFinished } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { MemoryStore } from '../../../src/store/external/memory-store.js';
import { MemoryStream } from '../../../src/store/streams/memory-stream.js';
import { day } from '../../support/market.js';

const table = (...x) => Table.from({ id: x.map(() => 'a'), date: x.map((_, t) => day(t)), x });

/** A store at offset 1 of the topic `storedId`, and a topic with the id `new` and the values of days 1 and 2. */
function sources(storedId, head = {}) {
  const [store, stream] = [new MemoryStore(table(0), { 0: 1 }), new MemoryStream()];
  for (const x of [1, 2]) stream.publish({ upsert: [{ id: 'a', date: day(x), x }] });
  const plainHead = store.head.bind(store);
  store.head = async () => ({ ...(await plainHead()), topicId: storedId });
  stream.open = async () => ({ topicId: 'new', start: {}, ...head });
  const engine = new Engine();
  onTestFinished(() => engine.close());
  return {
    store,
    stream,
    bind: () => engine.frames.bind('p', store, { id: 'id', time: 'date', stream }),
    values: async () => (await engine.history('x')).column('value').toValues(),
  };
}

it.each(['new', undefined])("goes on from a store's offsets in the topic %s", async (storedId) => {
  const { bind, values } = sources(storedId);
  expect((await bind()).generation).toMatchObject({ topicId: 'new', offsets: { 0: 2 }, epoch: 2 });
  expect(await values()).toEqual([0, 2]);
});

it("refuses a store's offsets in another topic, unless the stream replaces that one", async () => {
  await expect(sources('old').bind()).rejects.toMatchObject({ code: 'OFFSET_GONE' });
  await expect(sources('old', { replaces: 'older' }).bind()).rejects.toMatchObject({ code: 'OFFSET_GONE' });
  const { bind, values } = sources('old', { replaces: 'old' });
  await bind();
  expect(await values()).toEqual([0, 1, 2]);
});

it('does not move to another topic by a refresh', async () => {
  const { store, stream, bind, values } = sources(undefined);
  const frame = await bind();
  stream.open = async () => ({ topicId: 'newer', start: {} });
  store.replace(table(7), { 0: 2 });
  await expect(frame.refresh()).rejects.toThrow(/its id was new, and is now newer/);
  expect(await values()).toEqual([0, 2]);
});
