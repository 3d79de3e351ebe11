import { expect, it } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { MemoryStore } from '../../../src/store/external/memory-store.js';
import { random } from '../../support/market.js';
import { KEYS, storedRows } from '../../support/row-model.js';

const notesOf = (generation) => storedRows(generation.rows).map(({ note }) => note);
const dictionaryOf = (frame) => frame.generation.rows.dictionaries.get('note');

it('drops unused strings, takes back one that returns, and leaves the past and the source alone', async () => {
  const next = random(1);
  const notes = ['a', 'b', 'c', 'd'];
  const table = Table.from({ id: notes, t: [0, 0, 0, 0], note: notes });
  const frame = await new Engine().frames.bind('f', table, KEYS);
  const past = [];
  for (let step = 0; step < 1500; step++) {
    // One string is new, and the other may have been out of use for long.
    notes[step % 2] = `note ${step}`;
    notes[2] = next() < 0.1 ? null : `note ${Math.floor(step * next())}`;
    await frame.upsert(['a', 'b', 'c'].map((id, row) => ({ id, t: 0, note: notes[row] })));
    expect(dictionaryOf(frame).length).toBeLessThan(300);
    past.push([frame.generation, notes.join()]);
  }
  for (const [generation, expected] of past) expect(notesOf(generation).join()).toBe(expected);
  expect(new Set(dictionaryOf(frame)).size).toBe(dictionaryOf(frame).length);
  expect(table.column('note').chunks[0].dictionary).toEqual(['a', 'b', 'c', 'd']);
});

it('keeps no string of the rows that a query fetched', async () => {
  const store = new MemoryStore(Table.from({ id: ['a', 'b'], t: [0, 0], note: ['held', 'fetched'] }));
  const held = Table.from({ id: ['a'], t: [0], note: ['held'] });
  const read = async (request) =>
    request.conditions[0]?.value === 'a' ? { table: held, version: '1' } : store.read(request);
  const stream = {
    topic: 'notes',
    end: async () => ({ 0: 1 }),
    async *follow(from) {
      if (!from[0]) yield [{ partition: 0, offset: 0, change: { upsert: [{ id: 'a', t: 0, note: 'streamed' }] } }];
    },
  };
  const engine = new Engine();
  const source = { name: 'notes', head: () => store.head(), read };
  const frame = await engine.frames.bind('f', source, { ...KEYS, subset: "id == 'a'", stream });
  expect((await engine.latest('note')).column('value').toValues()).toEqual(['streamed', 'fetched']);
  expect(dictionaryOf(frame)).toEqual(['held', 'streamed']);
  await engine.close();
});
