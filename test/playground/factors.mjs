import { editorOf, eventually, setFormula } from './actions.mjs';
import { openView, testInBoth } from './site.mjs';

testInBoth('a factor from a link gets its report and its screen, and a mistake gets neither', async (t) => {
  // A factor that is the next day's return ranks that return perfectly.
  const formula = 'COALESCE(LEAD(Price, 1) / Price, Price)';
  const { page } = await openView(t, `#factors?${new URLSearchParams({ formula, horizon: 1, buckets: 5 })}`);
  await eventually(editorOf(page)).toHaveText(formula);
  await eventually(page.locator('.summary [aria-current="true"] td').nth(1)).toHaveText('1.000');
  await eventually(page.locator('.charts canvas')).toHaveCount(6);
  await eventually(page.locator('.charts .card').nth(1).locator('b')).toHaveText('1,259');
  await eventually(page.locator('.screen tbody tr')).toHaveCount(100);

  // Some ids pass this on every day but the last.
  await setFormula(page, 'COALESCE(LEAD(Price, 1) > Price, false)');
  await eventually(page.locator('.screen')).toContainText('today0 ids');

  await setFormula(page, 'Sector');
  await eventually(page.getByRole('alert')).toContainText('A factor must be a number or a condition');
  await eventually(page.locator('canvas, table')).toHaveCount(0);
});
