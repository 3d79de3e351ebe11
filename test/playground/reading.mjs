import { test } from 'node:test';
import { button, cellsOf, drop, eventually, openScreener } from './actions.mjs';
import { testInBoth } from './site.mjs';

/** A file of two days. The rows are what follows each date. */
const twoDays = (header, first, second) => `Date,${header}\n2024-03-13,${first}\n2024-03-14,${second}\n`;
const messageOf = (page) => page.locator('.reading p');
const openPrices = async (t) => (await openScreener(t, { formula: 'Price' })).page;

async function assertPrices(page, prices) {
  await eventually(cellsOf(page, 1)).toHaveText(Object.keys(prices));
  await eventually(cellsOf(page, 2)).toHaveText(Object.values(prices));
}

async function readWith(page, name, text) {
  const field = page.locator(`input[name=${name}]`);
  if (!(await field.isVisible())) await page.getByText('More options').click();
  await field.fill(text);
  await button(page, 'Read again').click();
}

testInBoth('the price is never a row number, an open or a previous close, and can be changed', async (t) => {
  const page = await openPrices(t);
  await drop(page, { 'fund.csv': ',Date,NAV\n0,2024-03-13,10\n1,2024-03-14,12\n' });
  await eventually(messageOf(page)).toHaveText(
    'Read as 1 series (fund), from 2024-03-13 to 2024-03-14. Prices are in the column NAV.',
  );
  await assertPrices(page, { fund: '12.00' });

  await drop(page, { 'nse.csv': twoDays('Prev Close,Open Price,Close Price', '2,3,4', '4,5,6') });
  await assertPrices(page, { nse: '6.00' });
  await readWith(page, 'price', 'Open Price');
  await assertPrices(page, { nse: '5.00' });

  await drop(page, { 'odd.csv': twoDays('Count,Prev Close,Open,Settle', '1,2,3,4', '2,4,5,7') });
  await eventually(messageOf(page)).toContainText('No column is named like a price');
  await button(page, "price: 'Settle'").click();
  await assertPrices(page, { odd: '7.00' });

  await drop(page, { 'both.csv': twoDays('price,Close', '2,3', '4,5') });
  await assertPrices(page, { both: '4.00' });
  await readWith(page, 'price', 'close');
  await assertPrices(page, { both: '5.00' });

  await drop(page, {
    'AAPL.csv': twoDays('Open,Close,Adj Close,Volume', '9,11,10,5', '9,13,12,5'),
    'msft_us_d.csv': twoDays('Open,Close,Volume', '9,20,5', '9,19,5'),
  });
  await eventually(messageOf(page)).toContainText('the column Adj Close or, for ids without it, Close.');
  await assertPrices(page, { msft_us_d: '19.00', AAPL: '12.00' });
  await readWith(page, 'price', 'Adj Close');
  await eventually(messageOf(page)).toContainText('It is empty for 1 id (msft_us_d).');
});

testInBoth('the layout, the id, the time and the encoding can be set, as messages print them', async (t) => {
  const page = await openPrices(t);
  await drop(page, { 'wide.csv': twoDays('Apple,Microsoft', '10,20', '12,19') });
  await button(page, "wide: 'Price'").click();
  await assertPrices(page, { Microsoft: '19.00', Apple: '12.00' });

  await drop(page, {
    'nse.csv': 'Symbol,Series,Date,Paid Date,Close\nA,EQ,2024-03-13,2024-04-02,5\nB,N4,2024-03-13,2024-04-02,3\n',
  });
  await assertPrices(page, { A: '5.00', B: '3.00' });
  await readWith(page, 'id', "['Symbol', 'Series']");
  await assertPrices(page, { 'A/EQ': '5.00', 'B/N4': '3.00' });
  await readWith(page, 'time', 'Paid Date');
  await eventually(messageOf(page)).toContainText('from 2024-04-02');

  await drop(page, {
    'unicode.txt': Buffer.from('\ufeffTicker\tDate\tClose\r\nNestlé\t2024-03-14\t95\r\n', 'utf16le'),
  });
  await eventually(messageOf(page)).toContainText('is not UTF-8');
  await readWith(page, 'encoding', "{ encoding: 'utf-16le' }");
  await assertPrices(page, { Nestlé: '95.00' });
});

test('each remedy that a message names is a button, and they add up', async (t) => {
  const page = await openPrices(t);
  const rows = (close) => [{ date: '2024-03-14', close }];
  const closes = ['1', '2', '3', "n'a", 'halted', '8'].map((close, i) => `2024-03-1${i},${close}\n`);
  for (const [name, data, remedies, price] of [
    ['twice.csv', 'Date,Close\n2024-03-13,2\n2024-03-13,3\n', ["duplicates: 'last'"], '3.00'],
    ['stamps.csv', 'Time,Close\n20240313 093000123,2\n20240313 093000456,4\n', [/^timeFormat/], '4.00'],
    ['tables.csv', `${twoDays('Close', 2, 5)}\n${twoDays('Dividend', 1, 1)}`, [/^lines: '1-/], '5.00'],
    ['lists.json', JSON.stringify({ daily: rows(6), weekly: rows(7) }), ["table: 'daily'"], '6.00'],
    ['words.csv', `Date,Close\n${closes.join('')}`, [/^missing: \['n/, "missing: ['halted']"], '8.00'],
  ]) {
    await drop(page, { [name]: data });
    for (const remedy of remedies) await button(page, remedy).click();
    await assertPrices(page, { [name.split('.')[0]]: price });
  }

  await readWith(page, 'skip', 'two');
  await eventually(messageOf(page)).toContainText('skip must be a number of lines');
  await button(page, 'Dismiss').click();
  await eventually(page.locator('input[name=skip]')).toHaveValue('');
  await assertPrices(page, { words: '8.00' });
});
