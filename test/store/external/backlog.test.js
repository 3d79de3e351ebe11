import { expect, it } from 'vitest';
import { editsIn, extended } from '../../../src/store/external/backlog.js';
import { applyEdits } from '../../../src/store/rows/apply.js';
import { concatEdits } from '../../../src/store/rows/edits.js';
import { readChange } from '../../../src/store/rows/read-change.js';
import { rowsOfTable } from '../../../src/store/source.js';
import { random } from '../../support/market.js';
import { changeMaker, KEYS, RowModel, spelt, storedRows, tableOf } from '../../support/row-model.js';

it.each([1, 2])('has the effect of all its edits, before and after each compaction (seed %i)', async (seed) => {
  const { first, change } = changeMaker(random(seed), { ids: 4, timeOf: (n) => n % 9 });
  const base = await rowsOfTable(tableOf(first), KEYS);
  const model = new RowModel();
  model.apply({ upsert: first });
  const past = [];
  let backlog;
  for (let step = 0; step < 400; step++) {
    const made = change();
    model.apply(made);
    backlog = extended(backlog, readChange(base.layout, made));
    if (!backlog.earlier || step % 25 === 0) past.push([backlog, spelt(model.rows)]);
  }
  const compacted = past.slice(1).filter(([{ earlier }]) => !earlier);
  expect(compacted.length).toBeGreaterThan(1);
  // There are 16 ids and 9 times, and each row needs at most a delete and an upsert.
  for (const [{ length }] of compacted) expect(length).toBeLessThanOrEqual(2 * 16 * 9);
  for (const [old, expected] of past) {
    expect(spelt(storedRows(applyEdits(base, concatEdits(editsIn(old)))?.rows ?? base))).toBe(expected);
  }
});
