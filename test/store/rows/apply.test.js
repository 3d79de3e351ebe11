import { expect, it } from 'vitest';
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
