import assert from 'node:assert/strict';
import {
  button,
  cellsOf,
  chartOf,
  countColours,
  downloadRows,
  drop,
  eventually,
  noteOf,
  openScreener,
  setFormula,
} from './actions.mjs';
import { savedBy, testInBoth } from './site.mjs';

testInBoth('a condition lists and counts the ids that pass and shows when, and text is shown as text', async (t) => {
  const { page } = await openScreener(t, { formula: 'RSI(Price, 14)' });
  const low = (await downloadRows(page, 'Newest values as CSV')).filter(([, , rsi]) => rsi < 30).map(([id]) => id);
  assert.ok(low.length > 0);

  await setFormula(page, 'RSI(Price, 14) < 30');
  await eventually(page.locator('.result-table h2')).toHaveText(`${low.length} of 500 ids pass`);
  await eventually(cellsOf(page, 1)).toHaveText(low);
  await eventually(page.locator('th')).toHaveText(['Id', 'Price', 'Change', 'Value']);
  await eventually(chartOf(page).locator('.warm b')).toHaveText('true');
  await eventually(page.locator('.heat-map h2')).toHaveText('When it held');
  await eventually.poll(() => page.locator('.heat-map canvas').evaluate(countColours)).toBe(2);
  const saved = await downloadRows(page, 'Newest values as CSV');
  assert.deepEqual(
    saved.map((row) => row.slice(2)),
    saved.map(([id]) => [String(low.includes(id))]),
  );

  await setFormula(page, 'lower(Sector)');
  await eventually(cellsOf(page, 4).first()).toHaveText('utilities');
  await eventually(page.locator('.heat-map')).toHaveCount(0);
  await setFormula(page, 'Sector + 1');
  await eventually(page.locator('.hint .mistake')).toContainText('text');
  await eventually(page.locator('.hint .mistake')).not.toContainText('DECILE');
});

testInBoth('big numbers are not cut, missing ones are explained, and a download names its formula', async (t) => {
  const { page } = await openScreener(t, { formula: 'Price * 0 + 613511339', viewport: { width: 960, height: 800 } });
  await eventually(cellsOf(page, 4).first()).toHaveText('613.5M');
  await eventually(cellsOf(page, 4).first()).toHaveAttribute('title', '613,511,339');
  await setFormula(page, 'Price * 0 - 99999.25');
  await eventually(cellsOf(page, 4).first()).toHaveText('-99,999.25');
  const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
  assert.equal(await page.locator('tbody td:not(:first-child), .scroller').evaluateAll(isCut), false);

  await setFormula(page, 'SMA(Price, 2000)');
  await eventually(noteOf(page)).toContainText('needs 2,000 rows of an id, and the longest series has 1,260');
  await setFormula(page, 'SMA(Price, 2)');
  await eventually(noteOf(page)).toHaveCount(0);
  await drop(page, { 'bars.csv': 'id,t,Close\nA,1,1\nA,2,5\nB,2,3\n' });
  await eventually(noteOf(page)).toHaveText(
    'The formula needs 2 rows of an id. That leaves 1 of 2 ids without a value.',
  );

  await setFormula(page, 'SMA(Prise, 2)');
  await eventually(page.locator('.hint .mistake')).toContainText('Prise');
  await eventually(button(page, 'Download')).toBeDisabled();
  await setFormula(page, 'Price > 4');
  await button(page, 'Download').click();
  const { name, bytes } = await savedBy(page, () => button(page, 'History as CSV').click());
  assert.equal(name, 'Price-4-history.csv');
  assert.deepEqual(String(bytes).trim().split(/\r?\n/), [
    'id,time,value: Price > 4',
    'A,1,false',
    'A,2,true',
    'B,2,false',
  ]);
});
