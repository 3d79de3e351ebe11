import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, cellsOf, chartOf, countColours, editorOf, eventually, openScreener, setFormula } from './actions.mjs';
import { testInBoth } from './site.mjs';

const numbersOf = async (page, column) =>
  (await cellsOf(page, column).allTextContents()).map((text) => Number.parseFloat(text.replaceAll(',', '')));
const assertDescending = (numbers) =>
  assert.deepEqual(
    numbers,
    numbers.toSorted((a, b) => b - a),
  );

testInBoth('it opens on a generated market, with a table, a chart, a heat map and times', async (t) => {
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
    await eventually(cellsOf(page, 4).first()).toHaveText(/\d|true/);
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

testInBoth('another view, a reload and a link all keep the formula, the sort and the chosen id', async (t) => {
  const { page } = await openScreener(t);
  await setFormula(page, 'ROC(Price, 5) + 1');
  await button(page, 'Price').click();
  await page.getByRole('searchbox').fill('ban001');
  await page.getByRole('gridcell', { name: 'BAN0013' }).click();
  await page.getByLabel('63 rows').check();
  const assertKept = async () => {
    await eventually(editorOf(page)).toHaveText('ROC(Price, 5) + 1');
    await eventually(chartOf(page).locator('.warm code')).toHaveText('ROC(Price, 5) + 1');
    await eventually(page.locator('th[aria-sort=descending]')).toHaveText('Price');
    await eventually(cellsOf(page, 1)).toHaveCount(10);
    await eventually(chartOf(page).getByRole('heading')).toHaveText('BAN0013');
    await eventually(page.getByLabel('63 rows')).toBeChecked();
  };
  await page.getByRole('link', { name: 'Benchmark' }).click();
  await eventually(page.locator('nav [aria-current]')).toHaveText('Benchmark');
  await page.getByRole('link', { name: 'Screener' }).click();
  await assertKept();
  await page.reload();
  await assertKept();

  await page.evaluate(() => (location.hash = '#screener?formula=Price*0%2B7&sort=-id'));
  await eventually(page.locator('tbody tr').first().locator('td')).toHaveText(['UTI0500', /\d/, /%/, '7', '1']);
});
