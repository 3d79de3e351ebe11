import assert from 'node:assert/strict';
import { button, eventually, reload } from './actions.mjs';
import { openView, testInBoth } from './site.mjs';

testInBoth('generated sales get a stock and a backtest, and a link restores them', async (t) => {
  const { page } = await openView(t, '#demand?lead=1');
  // Tea is Poisson with a mean of 6, at which P(X ≤ 9) is 0.916 and P(X ≤ 10) is 0.957. Its median is 6.
  const stockOfTea = page.locator('.items tr', { hasText: 'Tea' }).locator('td').nth(2);
  await eventually(stockOfTea).toHaveText('10');
  const covered = await page.locator('.scores tr', { hasText: 'q5 to q95' }).locator('td').last().textContent();
  assert.ok(Math.abs(Number.parseFloat(covered) - 90) < 3, covered);

  await button(page, 'Tea').click();
  await page.getByRole('slider', { name: 'Service level' }).press('Home');
  await reload(page, 'service=50');
  await eventually(stockOfTea).toHaveText('6');
  await eventually(page.locator('.demand-chart h2')).toHaveText('Tea');
  await eventually(page.locator('.demand-chart canvas')).toBeVisible();
});
