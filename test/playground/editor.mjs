import { test } from 'node:test';
import { cellsOf, chartOf, editorOf, eventually, openScreener, setFormula } from './actions.mjs';
import { testInBoth } from './site.mjs';

testInBoth('the editor completes functions, columns, options and outputs, and follows the signature', async (t) => {
  const { page } = await openScreener(t);
  const complete = async (typed, offered) => {
    await page.keyboard.type(typed);
    await eventually(page.getByRole('option', { selected: true })).toHaveText(offered);
    // CodeMirror ignores keys for a moment after the list opens.
    await page.waitForTimeout(100);
    await page.keyboard.press('Tab');
  };
  await setFormula(page, '');
  await complete('bb_up', 'BB_UPPER(x, n = 20, width = 2)');
  await eventually(page.locator('.signature b')).toHaveText('x');
  await complete('Vol', 'Volume column');
  await page.keyboard.type(', width = 3');
  await eventually(page.locator('.signature b')).toHaveText('width = 2');
  await eventually(editorOf(page)).toHaveText('BB_UPPER(Volume, width = 3)');
  await eventually(chartOf(page).locator('.warm code')).toHaveText('BB_UPPER(Volume, width = 3)');
  await setFormula(page, '');
  await page.keyboard.type('BBANDS(SMA(Price, 2), 20).');
  await eventually(page.getByRole('option')).toHaveText([/^upperband/, /^middleband/, /^lowerband/]);
  await complete('lo', 'lowerband output');
  await eventually(chartOf(page).locator('.warm code')).toHaveText('BBANDS(SMA(Price, 2), 20).lowerband');

  await setFormula(page, '');
  await complete('RANK(pr', 'Price column');
  await complete(', b', 'by option');
  await complete('sec', 'Sector column');
  await complete(', wh', 'where option');
  await page.keyboard.type('Price > 5');
  await eventually(chartOf(page).locator('.warm code')).toHaveText('RANK(Price, by = Sector, where = Price > 5)');
});

test('a mistake is marked in place with its remedy, and the last results stay', async (t) => {
  const { page } = await openScreener(t);
  const [mark, message] = [page.locator('.cm-lintRange-error'), page.locator('.hint').getByRole('alert')];
  for (const [formula, marked, words] of [
    ['DECILE(RSI(Prise, 14))', 'Prise', /Did you mean Price/],
    ['1 + SMAA(Price, 3)', 'SMAA', /Did you mean SMA/],
    ['SMA(Price, 0)', '0', /from 1/],
    ['Price +', '+', /end/],
  ]) {
    await setFormula(page, formula);
    await eventually(message).toHaveText(words);
    await eventually(mark).toHaveText(marked);
    await eventually(chartOf(page).locator('.warm code')).toHaveText('RSI(Price, 14)');
  }
  await setFormula(page, 'Price * 0 + 7');
  await eventually(cellsOf(page, 4).first()).toHaveText('7');
  await eventually(mark).toHaveCount(0);
  await eventually(message).toBeEmpty();
});
