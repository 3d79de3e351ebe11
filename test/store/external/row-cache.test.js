import { expect, it, vi } from 'vitest';
import { MemoryStore } from '../../../src/store/external/memory-store.js';
import { StoreReader } from '../../../src/store/external/reader.js';
import { RowCache } from '../../../src/store/external/row-cache.js';
import { rowsOfTable } from '../../../src/store/source.js';
import { random } from '../../support/market.js';
import { changeMaker, KEYS, tableOf } from '../../support/row-model.js';

const { signal } = new AbortController();
const ALL = { from: -Infinity, to: Infinity };

async function cacheOf(budget) {
  const { first: rows } = changeMaker(random(1), { ids: 8 });
  const store = new MemoryStore(tableOf(rows));
  const { layout } = await rowsOfTable(tableOf(rows), KEYS);
  const cache = new RowCache(new StoreReader('f', store, await store.head(), KEYS), budget);
  return { rows, store, layout, cache, read: vi.spyOn(store, 'read') };
}

it.each([0, 3000, 1e6])('gives exactly the ids, times and columns asked for, within %i bytes', async (budget) => {
  const { rows, layout, cache } = await cacheOf(budget);
  const next = random(2);
  const bound = (open) => (next() < 0.3 ? open : Math.floor(7 * next()));
  for (let step = 0; step < 150; step++) {
    const ids = Array.from({ length: 9 }, (_, n) => `S${n}`).filter(() => next() < 0.4);
    const range = { from: bound(-Infinity), to: bound(Infinity) };
    const fields = layout.fields.filter(({ name }) => name !== 'flag' && next() < 0.6);
    const edits = await cache.fetch({ ...layout, fields }, ids, range, signal);
    const found = edits.ids.map((id, i) =>
      [id, edits.times[i], ...fields.map(({ name }) => edits.cells.get(name)[i])].join(),
    );
    const wanted = rows.filter(({ id, t }) => ids.includes(id) && t >= range.from && t <= range.to);
    expect(found.sort()).toEqual(
      wanted.map((row) => [row.id, row.t, ...fields.map(({ name }) => row[name])].join()).sort(),
    );
    expect(cache.bytes).toBeLessThanOrEqual(budget);
  }
});

it('asks the store only for the ids that it lacks, and drops the least recently used', async () => {
  const { layout, cache, read } = await cacheOf(2000);
  for (const ids of [['S0', 'S1'], ['S0'], ['S2'], ['S0', 'S1', 'S2']]) await cache.fetch(layout, ids, ALL, signal);
  expect(read.mock.calls.map(([{ conditions }]) => conditions[0].values)).toEqual([['S0', 'S1'], ['S2'], ['S1']]);
});

it('keeps no row of another version', async () => {
  const { rows, store, layout, cache } = await cacheOf(1e6);
  for (let version = 0; version < 8; version++) store.replace(tableOf(rows));
  await expect(cache.fetch(layout, ['S0'], ALL, signal)).rejects.toMatchObject({ code: 'STORE_MOVED' });
  expect(cache.bytes).toBe(0);
});
