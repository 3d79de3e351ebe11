import assert from 'node:assert/strict';
import { button, eventually, reload } from './actions.mjs';
import { openView, testInBoth } from './site.mjs';

testInBoth('candles and their indicators follow the ticks, and a link restores them', async (t) => {
  const { page } = await openView(t, '#candles?id=BOLT&over=SMA(Close,1);MAX(High,1)&below=MACD(Close)');
  const chart = page.locator('.candle-chart');
  const [time, names] = [chart.locator('time'), chart.locator('.legend code')];
  const assertLinesMatchBar = async () => {
    const [, high, , close, , ...lines] = await chart.locator('b').allTextContents();
    assert.deepEqual(lines.slice(0, 2), [close, high]);
  };
  await eventually(names).toHaveText(['SMA(Close,1)', 'MAX(High,1)', 'macd', 'macdsignal', 'macdhist']);
  await eventually(time).toContainText(':59:00');
  await assertLinesMatchBar();
  await button(page, 'Resume').click();
  await eventually(time).not.toContainText(':59:00');
  await assertLinesMatchBar();
  await button(page, 'Pause').click();

  // A mistake takes away its own lines, and is marked where it is.
  const below = page.getByRole('textbox', { name: 'Below them' });
  await below.fill('RSI(Close); Clos');
  await eventually(page.getByRole('alert').last()).toContainText('There is no column Clos');
  await eventually(below.locator('.cm-lintRange-error')).toHaveText('Clos');
  await eventually(names).toHaveCount(2);

  await below.fill("'text'");
  await eventually(page.getByRole('alert').last()).toContainText('A chart takes numbers');
  await below.fill('MAX(Close, [5, 9]); 70');
  await eventually(chart.locator('.below .key')).toHaveText([/_5 /, /_9 /, '70 70']);
  await below.fill('SMA(Close, 5000)');
  await eventually(chart).toContainText('Is its window longer than the bars?');

  await button(page, 'RSI').click();
  await page.getByLabel('15 min').check();
  await reload(page, 'bars=m15');
  await eventually(chart.locator('h2')).toHaveText('BOLT');
  await eventually(time).toContainText(':45:00');
  await eventually(names).toHaveText(['SMA(Close,1)', 'MAX(High,1)', 'RSI(Close, 14)']);
});
