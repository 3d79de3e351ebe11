import { expect, it, vi } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { MemoryStore } from '../../../src/io/index.js';
import { day, engineOver, random } from '../../support/market.js';

it('reads whole series where rounding could break a tie between windows another way', async () => {
  // All ids have the same last prices, and histories of different lengths, so their sums round differently.
  const next = random(5);
  const prices = Array.from({ length: 120 }, () => next());
  const rows = Array.from({ length: 8 }, (_, id) => prices.map((x, t) => ({ id, date: day(t), x })).slice(id)).flat();
  const columns = Object.fromEntries(['id', 'date', 'x'].map((name) => [name, rows.map((row) => row[name])]));
  const [whole, engine, store] = [await engineOver(columns), new Engine(), new MemoryStore(Table.from(columns))];
  await engine.frames.bind('prices', store, { id: 'id', time: 'date', subset: "date >= '2020-02-01'", cacheBytes: 0 });
  const read = vi.spyOn(store, 'read');
  await engine.latest('SMA(x, 11)');
  expect(read).not.toHaveBeenCalled();
  const expected = (await whole.latest('RANK(SMA(x, 11))')).column('value').toValues();
  expect(new Set(expected).size).toBeGreaterThan(1);
  expect((await engine.latest('RANK(SMA(x, 11))')).column('value').toValues()).toEqual(expected);
});
