import { expect, it } from 'vitest';
import { Engine } from '../../src/index.js';
import { heldBy } from '../../src/store/successor.js';
import { random } from '../support/market.js';
import { changeMaker, KEYS, RowModel, spelt, storedRows, tableOf } from '../support/row-model.js';

const KEY_KINDS = {
  'text ids': {},
  'numbers for ids': { idOf: (n) => n - 20, timeOf: (n) => n / 4 },
  '64-bit ids and times': { idOf: (n) => 2n ** 62n + BigInt(n), timeOf: (n) => 2n ** 61n + BigInt(n) },
};

async function modelled(seed, kind) {
  const next = random(seed);
  const { first, change } = changeMaker(next, kind);
  const model = new RowModel();
  model.apply({ upsert: first });
  const engine = new Engine({ threads: 1 });
  return { next, change, model, engine, frame: await engine.frames.bind('f', tableOf(first), KEYS) };
}

it.each(Object.keys(KEY_KINDS))('agrees with a model after any changes, and keeps its past, with %s', async (kind) => {
  const { next, change, model, frame } = await modelled(kind.length, KEY_KINDS[kind]);
  const past = [];
  for (let step = 0; step < 150; step++) {
    const made = change();
    const { epoch } = frame.generation;
    if (next() < 0.1) {
      // A change that fails at the last moment leaves nothing behind.
      await frame.apply(made, { beforeApply: () => Promise.reject(new Error('disk full')) }).catch(() => {});
      expect(frame.generation.epoch).toBe(epoch);
      continue;
    }
    const after = await frame.apply(made);
    const before = spelt(model.rows);
    model.apply(made);
    if (spelt(model.rows) !== before) expect(after).toBe(epoch + 1);
    else if (!made.delete || !made.upsert) expect(after).toBe(epoch);
    // Most generations are first read after later ones were made.
    if (next() < 0.3) past.push([frame.generation, spelt(model.rows)]);
    if (next() < 0.15) expect(spelt(storedRows(frame.generation.rows))).toBe(spelt(model.rows));
  }
  expect(past.some(([generation]) => heldBy(generation).backlog)).toBe(true);
  for (const [generation, expected] of past.reverse()) expect(spelt(storedRows(generation.rows))).toBe(expected);
});

it.each([1, 2])('keeps subscriptions right while text and ids come and go (seed %i)', async (seed) => {
  const { next, change, model, engine, frame } = await modelled(seed);
  const queries = [
    { sum: 'CUMSUM(x)', note: 'note', before: 'LAG(note)', late: "note > 'note 2'" },
    { place: 'SMA(RANK(x), 2)', peers: 'CS_MEAN(x, by = note)' },
  ];
  const results = [];
  for (const [i, query] of queries.entries()) await engine.subscribe(query, (table) => (results[i] = table));
  for (let step = 0; step < 50; step++) {
    // Changes that are not awaited one by one reach a subscription together.
    const changes = Array.from({ length: 1 + Math.floor(4 * next()) }, change);
    await Promise.all(changes.map((made) => frame.apply(made)));
    for (const made of changes) model.apply(made);
    const fresh = new Engine({ threads: 1 });
    await fresh.frames.bind('f', tableOf(model.rows), KEYS);
    for (const [i, query] of queries.entries()) {
      const expected = JSON.stringify((await fresh.latest(query)).toRows());
      expect(JSON.stringify(results[i].toRows())).toBe(expected);
      expect(JSON.stringify((await engine.latest(query)).toRows())).toBe(expected);
    }
  }
});

it('refuses two rows of a new id at one time at once, and applies neither', async () => {
  const { frame, model } = await modelled(1);
  const row = { id: 'new', t: 1, x: 1 };
  await expect(frame.upsert([row, row])).rejects.toMatchObject({ code: 'DUPLICATE_ROW' });
  expect(spelt(storedRows(frame.generation.rows))).toBe(spelt(model.rows));
});

it('does not bring back a frame that is unbound while a change waits', async () => {
  const { engine, frame } = await modelled(1);
  const change = frame.upsert([{ id: 'new', t: 1, x: 1 }], { beforeApply: () => engine.frames.unbind('f') });
  await expect(change).rejects.toMatchObject({ code: 'UNKNOWN_FRAME' });
  expect(engine.frames.list()).toEqual([]);
});
