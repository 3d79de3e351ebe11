import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, openScreener } from './actions.mjs';

test('no view is wider than a small phone', async (t) => {
  const { page } = await openScreener(t, { viewport: { width: 340, height: 700 } });
  const parts = {
    Candles: '.below canvas',
    Factors: '.screen',
    Demand: '.demand-chart canvas',
    Forecasts: '.fan canvas',
    Benchmark: '.jobs',
    Screener: '.heat-map',
  };
  for (const [name, part] of Object.entries(parts)) {
    await page.getByRole('link', { name }).click();
    await eventually(page.locator(part)).toBeVisible();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, name);
  }
});

test('the page and its canvases follow a change to dark mode', async (t) => {
  const { page } = await openScreener(t);
  const topRight = (canvas) => [...canvas.getContext('2d').getImageData(canvas.width - 1, 0, 1, 1).data];
  await eventually.poll(() => page.locator('.heat-map canvas').evaluate(topRight)).toEqual([31, 86, 196, 255]);
  await page.emulateMedia({ colorScheme: 'dark' });
  await eventually(page.locator('body')).toHaveCSS('background-color', 'rgb(12, 15, 21)');
  await eventually.poll(() => page.locator('.heat-map canvas').evaluate(topRight)).toEqual([110, 168, 255, 255]);
});
