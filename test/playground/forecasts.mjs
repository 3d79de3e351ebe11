import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, cellsOf, eventually, follow, reload } from './actions.mjs';
import { openView, testInBoth } from './site.mjs';

async function openForecasts(t, settings) {
  const { page } = await openView(t, '#forecasts', settings);
  await eventually(cellsOf(page, 1)).toHaveCount(26);
  return { page, means: page.getByRole('textbox'), verdict: page.getByRole('status'), alert: page.getByRole('alert') };
}

test('point forecasts become a fan chart and a stock to hold', async (t) => {
  const { page, means, verdict } = await openForecasts(t);
  const fan = () => page.locator('.fan canvas').evaluate((canvas) => canvas.toDataURL());
  const before = await fan();

  // From tables of the Poisson distribution: at a mean of 2, P(X ≤ 5) is 0.9834 and P(X ≤ 2) is 0.6767.
  await means.fill('8, 2');
  await eventually(verdict).toHaveText('The forecast is 2. A stock of 5 units is enough 98.3% of the time.');
  // The chart is drawn a frame after the text changes.
  await eventually.poll(fan).not.toBe(before);
  await page.getByRole('slider', { name: 'Service level' }).press('Home');
  await eventually(verdict).toContainText('2 units is enough 67.7%');
  // At a mean of 10, P(X ≤ 10) is 0.5830.
  await page.getByLabel('Running total').check();
  await eventually(verdict).toContainText('10 units is enough 58.3%');

  await means.fill('0 0');
  await eventually(verdict).toContainText('0 units is enough 100.0%');
  await means.fill('1000000 1000000');
  await eventually(verdict).toContainText('2,000,000 units is enough 50.0%');
  await means.fill('8\n\n2');
  await eventually(verdict).toHaveText('One of these weeks has no forecast.');
});

testInBoth('pasted forecasts keep their values and their weeks', async (t) => {
  const { page, means } = await openForecasts(t);
  await means.fill('1 200\n1 350\n980\n1 100');
  await eventually(cellsOf(page, 2)).toHaveText(['1,200', '1,350', '980', '1,100']);
  await eventually(cellsOf(page, 5).first()).toHaveText('1,257');
  for (const [text, shown] of [
    ['Demand\n12,5\n9\n', '12.50 9'],
    ['1\t12\n2\t\n3\t14', '12 – 14'],
    ['\n7\n\n8', '– 7 – 8'],
    ['Week,Demand\n51,"1,200.5"\n52,3\n1,4', '1,200.50 3 4'],
    ['1,200\n1,350.5', '1,200 1,350.50'],
    ['W1\tW2\tW3\n5\t\t6', '5 – 6'],
    ['01/02/2024,3\n08/02/2024,4', '3 4'],
    ['W1\t\nW2\t4\nW3\t5', '– 4 5'],
    ['Week\t1\t2\t3\nUnits\t5\t6\t9', '5 6 9'],
  ]) {
    await means.fill(text);
    await eventually(cellsOf(page, 2), text).toHaveText(shown.split(' '));
  }
});

testInBoth('forecasts that are unclear get a message and no answer, until a control settles them', async (t) => {
  const { page, means, alert } = await openForecasts(t);
  for (const [text, control, option, shown] of [
    ['1.200\n980', 'Decimal mark', ',', '1,200 980'],
    ['1,200\n970', 'Decimal mark', '.', '1,200 970'],
    ['1,12\n2,14', 'Separator', 'comma', '12 14'],
    ['100 200', 'Separator', 'space', '100 200'],
    ['Low\tHigh\n3\t5\n7\t9', 'Column', 'High', '5 9'],
  ]) {
    await means.fill(text);
    await eventually(page.getByLabel(control), text).toHaveAttribute('aria-invalid', 'true');
    await eventually(page.locator('canvas, table, pre')).toHaveCount(0);
    await page.getByLabel(control).selectOption(option);
    await eventually(cellsOf(page, 2), text).toHaveText(shown.split(' '));
    await page.getByLabel(control).selectOption('');
  }
  for (const [text, cause] of [
    ['3\n4\n5O\n6', 'Row 3: "5O" in column 1 is not a number. Correct it.'],
    ['3 -1', 'Week 2 has -1, which is not from 0 to 1,000,000.'],
    ['W1\t3\nW2\t4\nTotal\t7', '“Total” is not a week. Remove its row.'],
    ['', 'Give at least two forecasts.'],
  ]) {
    await means.fill(text);
    await eventually(alert).toHaveText(cause);
  }
});

testInBoth('pasted forecasts outlast another view and a reload, and stay out of its link', async (t) => {
  const { page, means } = await openForecasts(t);
  await means.fill('731\n5');
  await reload(page, 'means=731');
  await eventually(cellsOf(page, 2)).toHaveText(['731', '5']);
  await follow(page, 'Benchmark');
  await eventually.poll(() => page.evaluate(() => history.state)).not.toBeNull();
  await reload(page, /#benchmark$/);
  await follow(page, 'Forecasts');
  await eventually(cellsOf(page, 2)).toHaveText(['731', '5']);
});

test('the table of forecasts is copied with its text as text, and a finger chooses a week', async (t) => {
  const { page, means } = await openForecasts(t, {
    hasTouch: true,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await means.fill('Week\tUnits\n=1+1\t2\n@next\t0');
  await eventually(page.locator('.bars h2')).toHaveText('Week 2');
  await button(page, 'Copy').click();
  await eventually(button(page, 'Copied')).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, "Week\tForecast\tq2.5\tq97.5\tStock, 95%\n'=1+1\t2\t0\t5\t5\n'@next\t0\t0\t0\t0\n");
  await page.locator('.fan .u-over').tap({ position: { x: 5, y: 50 } });
  await eventually(page.locator('.bars h2')).toHaveText('Week 1');
});
