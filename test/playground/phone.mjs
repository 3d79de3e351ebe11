import assert from 'node:assert/strict';
import { chartOf, drop, editorOf, eventually, openScreener, setFormula } from './actions.mjs';
import { testInBoth } from './site.mjs';

/** Sends the event of a finger at a place in an element. Playwright cannot slide one, nor tap in Firefox. */
async function touch(target, type, position) {
  await target.scrollIntoViewIfNeeded();
  const { x, y } = await target.boundingBox();
  await target.dispatchEvent(type, { pointerType: 'touch', clientX: x + position.x, clientY: y + position.y });
}

async function tap(target, position) {
  await touch(target, 'pointerdown', position);
  await target.tap({ position });
}

testInBoth('on a phone, charts answer a touch, nothing covers the suggestions, and the form fits', async (t) => {
  const { page } = await openScreener(t, { viewport: { width: 390, height: 844 }, hasTouch: true });
  const date = chartOf(page).locator('.readout .muted');
  const newest = await date.textContent();
  const pane = chartOf(page).locator('.u-over').first();
  await tap(pane, { x: 150, y: 20 });
  await eventually(date).not.toHaveText(newest);
  const tapped = await date.textContent();
  await touch(pane, 'pointermove', { x: 20, y: 20 });
  await eventually.poll(async () => (await date.textContent()) < tapped).toBe(true);
  await tap(page.locator('.heat-map canvas'), { x: 100, y: 100 });
  await eventually(page.locator('.heat-map .readout')).toHaveText(/ on .*: decile \d+$/);

  await setFormula(page, '');
  await editorOf(page).pressSequentially('BB');
  await eventually(page.locator('.cm-completionInfo')).toBeAttached();
  await eventually(page.locator('.cm-completionInfo')).toBeHidden();
  await page.getByRole('option', { name: /^BB_LOWER/ }).click();
  await eventually(editorOf(page)).toHaveText('BB_LOWER()');

  await drop(page, { 'bars.csv': 'A,2024-01-02,5\nA,2024-01-03,6\n' });
  await page.getByText('More options').click();
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);
});
