import { test } from 'node:test';
import { eventually } from './actions.mjs';
import { openView } from './site.mjs';

test('point forecasts become a fan chart and a stock to hold', async (t) => {
  const { page } = await openView(t, '#forecasts');
  const [means, verdict] = [page.getByRole('textbox'), page.getByRole('status')];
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
  for (const [text, cause] of [
    ['1,5 2', /“1,5” has a comma/],
    ['3 -1', /“-1” is not a number from 0/],
    ['', /at least two/],
  ]) {
    await means.fill(text);
    await eventually(page.getByRole('alert')).toHaveText(cause);
  }
});
