import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, cellsOf, chartOf, download, editorOf, eventually, openScreener } from './actions.mjs';

const numbersOf = async (page, column) =>
  (await cellsOf(page, column).allTextContents()).map((text) => Number.parseFloat(text.replaceAll(',', '')));
const assertDescending = (numbers) =>
  assert.deepEqual(
    numbers,
    numbers.toSorted((a, b) => b - a),
  );

/** How many different opaque colours a canvas has. */
const countColours = (canvas) => {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer).filter((pixel) => pixel >>> 24 === 255)).size;
};

test('it opens on a generated market, with a table, a chart, a heat map and times', async (t) => {
  const { page, requests } = await openScreener(t);
  await eventually(page.getByRole('status')).toHaveText('Generated market');
  await eventually(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '501');
  await eventually(cellsOf(page, 5).first()).toHaveText('1');
  await eventually(page.locator('.timings dd').first()).toHaveText(/\d m?s/);
  await eventually.poll(() => page.locator('.heat-map canvas').evaluate(countColours)).toBe(10);
  const [id, price, , value] = await page.locator('tbody tr').first().locator('td').allTextContents();
  await eventually(chartOf(page).getByRole('heading')).toHaveText(id);
  await eventually(chartOf(page).locator('b')).toHaveText([price, value]);
  assert.deepEqual(
    requests.filter((url) => /duckdb|arquero|Arrow/.test(url)),
    [],
  );
});

test('the market ticks into a new day, and then shows what a fresh query gives', async (t) => {
  const { page } = await openScreener(t, { reducedMotion: 'no-preference' });
  const date = page.locator('.result-table header span');
  await eventually(date).not.toHaveText(await date.textContent());
  await button(page, 'Pause').click();
  await eventually(page.locator('.timings dd').last()).toHaveText(/\d m?s/);
  await eventually(chartOf(page).locator('.readout')).toContainText(await date.textContent());
  await eventually(page.locator('.heat-map footer')).toContainText(await date.textContent());

  const rows = String(await download(page, 'Newest values as CSV'))
    .trim()
    .split(/\r?\n/)
    .slice(1);
  const [id, time, value] = rows.map((row) => row.split(',')).sort((a, b) => b[2] - a[2])[0];
  await eventually(date).toHaveText(time);
  await eventually(cellsOf(page, 1).first()).toHaveText(id);
  await eventually(cellsOf(page, 4).first()).toHaveText(Number(value).toFixed(2));
});

test('the table sorts and filters, and a click on it or on the heat map charts an id', async (t) => {
  const { page } = await openScreener(t);
  assertDescending(await numbersOf(page, 4));
  await button(page, 'Price').click();
  assertDescending(await numbersOf(page, 2));
  await button(page, 'Price').click();
  assertDescending((await numbersOf(page, 2)).reverse());

  await page.getByRole('searchbox').fill('ban001');
  await eventually(cellsOf(page, 1)).toHaveCount(10);
  await page.getByRole('gridcell', { name: 'BAN0013' }).click();
  await eventually(chartOf(page).getByRole('heading')).toHaveText('BAN0013');

  await page.locator('.heat-map canvas').click({ position: { x: 100, y: 100 } });
  const [pointed] = (await page.locator('.heat-map .readout').textContent()).match(/^\w+(?= on .*: decile \d+$)/);
  await eventually(chartOf(page).getByRole('heading')).toHaveText(pointed);
});

test('every example runs', async (t) => {
  const { page } = await openScreener(t);
  for (const example of (await page.locator('.chips button').all()).reverse()) {
    const before = await chartOf(page).locator('.warm code').textContent();
    await example.click();
    await eventually(chartOf(page).locator('.warm code')).not.toHaveText(before);
    await eventually(cellsOf(page, 4).first()).toHaveText(/\d/);
  }
});

test('the keyboard alone reaches the editor, sorts, and walks the table', async (t) => {
  const { page } = await openScreener(t);
  const tabTo = async (target) => {
    for (let i = 0; i < 25 && !(await target.evaluate((element) => element === document.activeElement)); i++) {
      await page.keyboard.press('Tab');
    }
    await eventually(target).toBeFocused();
  };
  await tabTo(editorOf(page));
  await tabTo(page.getByRole('button', { name: 'Id', exact: true }));
  for (const [key, id] of [['Enter'], ['End', 'UTI0500'], ['ArrowUp', 'UTI0499'], ['Home', 'BAN0001']]) {
    await page.keyboard.press(key);
    if (!id) continue;
    await eventually(chartOf(page).getByRole('heading')).toHaveText(id);
    await eventually(page.getByRole('row', { name: id, selected: true })).toBeInViewport({ ratio: 0.9 });
  }
});

test('3,000 series of 10 years load while the page goes on answering', async (t) => {
  const { page } = await openScreener(t);
  await page.getByLabel('3,000 series, 10 years').click();
  await page.getByRole('searchbox').fill('BAN');
  await eventually(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '64');
  assert.equal(await page.getByRole('status').textContent(), 'Generating a market…');
  await eventually(page.getByText('History, 7,560,000 rows')).toBeVisible({ timeout: 90_000 });
  await page.getByRole('searchbox').fill('');
  await eventually(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '3001');
  assert.ok((await cellsOf(page, 1).count()) < 50);
});
