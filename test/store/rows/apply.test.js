import { expect, it } from 'vitest';
import { Table } from '../../../src/index.js';
import { applyEdits } from '../../../src/store/rows/apply.js';
import { concatEdits } from '../../../src/store/rows/edits.js';
import { readChange } from '../../../src/store/rows/read-change.js';
import { rowsOfTable } from '../../../src/store/source.js';
import { random } from '../../support/market.js';
import { changeMaker, KEYS, RowModel, spelt, storedRows, tableOf } from '../../support/row-model.js';

it.each([1, 2, 3])(
  'applies many changes at once as in turn, and reports all that it touched (seed %i)',
  async (seed) => {
    const next = random(seed);
    const { first, change } = changeMaker(next, { ids: 5 });
    const model = new RowModel();
    model.apply({ upsert: first });
    let rows = await rowsOfTable(tableOf(first), KEYS);
    for (let step = 0; step < 60; step++) {
      const before = model.rows;
      const changes = Array.from({ length: 1 + Math.floor(8 * next()) }, change);
      for (const made of changes) model.apply(made);
      const applied = applyEdits(rows, concatEdits(changes.map((made) => readChange(rows.layout, made))));
      rows = applied?.rows ?? rows;
      const after = model.rows;
      expect(spelt(storedRows(rows))).toBe(spelt(after));
      if (!applied) continue;

      const { ids, kept, series, since } = applied.dirty;
      const early = (all) => spelt(all.filter(({ t }) => t < since));
      expect(early(after)).toBe(early(before));
      const clean = (all) =>
        ids.list.flatMap((id, own) =>
          all.filter((row) => row.id === id).slice(0, series.includes(own) ? kept[own] : undefined),
        );
      expect(spelt(clean(after))).toBe(spelt(clean(before)));
    }
  },
);

it('copies only the rows from each edit on', async () => {
  const rows = await rowsOfTable(tableOf(changeMaker(random(1)).first), KEYS);
  const { rows: after, dirty } = applyEdits(rows, readChange(rows.layout, { upsert: [{ id: 'S7', t: 4, x: -1 }] }));
  expect(dirty.kept[rows.ids.positionOf('S7')]).toBe(4);
  expect(after.deltas.map(({ segment }) => segment.timeIndexes.length)).toEqual([2]);
  expect(after.idPartitions[0].parts[0].segment).toBe(rows.idPartitions[0].parts[0].segment);
});

it('adds new last rows in any order and at any times, and tells when a change is no more than that', async () => {
  const rows = await rowsOfTable(Table.from({ id: ['a', 'b', 'c'], t: [1, 1, 1], x: [0.5, 0.5, 0.5] }), KEYS);
  const applied = (...keys) => {
    const upsert = keys.map(([id, t], x) => ({ id, t, x }));
    const { rows: after, dirty } = applyEdits(rows, readChange(rows.layout, { upsert }));
    const added = storedRows(after).flatMap(({ id, t, x }) => (x === 0.5 ? [] : `${id} ${t} ${x}`));
    return [added.join(), dirty.series.join(), dirty.since, dirty.appends === true];
  };
  expect(applied(['c', 2], ['a', 2], ['b', 2])).toEqual(['a 2 1,b 2 2,c 2 0', '0,1,2', 2, true]);
  expect(applied(['c', 3], ['a', 5])).toEqual(['a 5 1,c 3 0', '0,2', 3, true]);
  expect(applied(['a', 2], ['a', 3], ['b', 2])).toEqual(['a 2 0,a 3 1,b 2 2', '0,1', 2, false]);
  expect(applied(['a', 2], ['b', 1])).toEqual(['a 2 0,b 1 1', '0,1', 1, false]);
});

it('reads numbers beside absent cells, nulls and both zeros, whatever the order of the keys', () => {
  const field = (name, kind) => ({ name, type: { kind } });
  const layout = { id: field('id', 'string'), time: field('t', 'float'), fields: [field('x', 'float')] };
  const given = [{ x: 1 }, { x: 2 }, {}, { x: 0 }, { x: -0 }, { x: null }, { x: 3n }];
  const upsert = given.map((cells, t) => (t % 2 ? { id: 'a', t, ...cells } : { ...cells, t, id: 'a' }));
  expect(Array.from(readChange(layout, { upsert }).cells.get('x'))).toEqual([1, 2, undefined, 0, -0, null, 3]);
  for (const key of [{ id: null }, { t: undefined }, { t: Infinity }]) {
    expect(() => readChange(layout, { upsert: upsert.with(4, { ...upsert[4], ...key }) })).toThrow(/index 4 has no/);
  }
});
