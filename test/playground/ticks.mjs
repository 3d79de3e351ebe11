import assert from 'node:assert/strict';
import { button, cellsOf, chartOf, downloadRows, eventually, noteOf, openScreener, setFormula } from './actions.mjs';
import { testInBoth } from './site.mjs';

/** Waits until the table shows the prices of another tick. */
async function nextTick(page) {
  const prices = () => cellsOf(page, 2).allTextContents();
  await eventually.poll(prices, { intervals: [50] }).not.toEqual(await prices());
}

testInBoth('the market ticks into a new day, without moving rows from under the pointer or the keys', async (t) => {
  // The last digits of a price are in a new order at every tick.
  const { page } = await openScreener(t, { formula: 'Price * 1000 % 1' });
  const date = page.locator('.result-table header span');
  const [firstDate, ids] = [await date.textContent(), () => cellsOf(page, 1).allTextContents()];
  await button(page, 'Resume').click();
  await cellsOf(page, 1).nth(3).hover();
  await nextTick(page);
  const held = await ids();
  await nextTick(page);
  await page.mouse.down();
  await page.mouse.up();
  await eventually(chartOf(page).getByRole('heading')).toHaveText(held[3]);

  await page.keyboard.press('ArrowDown');
  await page.mouse.move(0, 0);
  await nextTick(page);
  await page.keyboard.press('ArrowDown');
  await eventually(chartOf(page).getByRole('heading')).toHaveText(held[5]);
  assert.deepEqual(await ids(), held);
  await page.getByRole('searchbox').focus();
  await eventually.poll(ids).not.toEqual(held);

  await eventually(date).not.toHaveText(firstDate);
  await button(page, 'Pause').click();
  await eventually(page.locator('.timings dd').last()).toHaveText(/\d m?s/);
  await eventually(chartOf(page).locator('.readout')).toContainText(await date.textContent());
  await eventually(page.locator('.heat-map footer')).toContainText(await date.textContent());
  const [id, time] = (await downloadRows(page, 'Newest values as CSV')).sort((a, b) => b[2] - a[2])[0];
  await eventually(date).toHaveText(time);
  await eventually(cellsOf(page, 1).first()).toHaveText(id);
});

testInBoth('a tick revises the earlier values that LEAD takes from it', async (t) => {
  const { page } = await openScreener(t);
  await setFormula(page, 'LEAD(Price, 1)');
  await eventually(noteOf(page)).toContainText('LEAD');
  await page.getByLabel('63 rows').check();
  await button(page, 'Resume').click();
  await nextTick(page);
  await button(page, 'Pause').click();

  const pane = chartOf(page).locator('.u-over').first();
  const { width } = await pane.boundingBox();
  const price = page.getByRole('row', { selected: true }).locator('td').nth(1);
  await eventually(async () => {
    // A day before the last is one step back, or three over a weekend.
    const leads = [];
    for (const days of [1, 3]) {
      await pane.hover({ position: { x: width * (1 - days / 88), y: 20 } });
      leads.push(await chartOf(page).locator('.warm b').textContent());
    }
    assert.ok(leads.includes(await price.textContent()), String(leads));
  }).toPass({ timeout: 10_000 });
});
