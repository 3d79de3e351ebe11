import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Table } from '../../dist/index.js';
import { readArrow, readCsv, readParquet, toArrowIpc, toParquet } from '../../dist/io.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import {
  button,
  cellsOf,
  chartOf,
  download,
  drop,
  editorOf,
  eventually,
  openScreener,
  setFormula,
} from './actions.mjs';
import { testInBoth } from './site.mjs';

const date = [13, 14, 13, 14].map((day) => new Date(Date.UTC(2024, 2, day)));
const bars = (a, b) => Table.from({ ticker: [a, a, b, b], date, Close: [10, 12.5, 8, 7] });

async function openDifferences(t) {
  return (await openScreener(t, { formula: 'DIFF(Price)' })).page;
}

testInBoth('CSV, Excel, Parquet and Arrow files are read, and results are saved in each format', async (t) => {
  const page = await openDifferences(t);
  await drop(page, {
    'ACME.csv': 'Date,Adj Close\n2024-03-13,10\n2024-03-14,12.5\n',
    'BOLT.csv': 'Date;Adj Close\n13.03.2024;8,0\n14.03.2024;7,0\n',
  });
  await eventually(page.getByRole('status')).toHaveText('2 files');
  await eventually(page.locator('tbody td')).toHaveText('ACME 12.50 +25.00% 2.50 1 BOLT 7.00 -12.50% -1 2'.split(' '));
  await eventually(editorOf(page)).toHaveText('DIFF(Price)');

  await drop(page, { 'book.xlsx': readFileSync('test/io/documents/generated.xlsx') });
  await button(page, "table: 'Prices'").click();
  await eventually(cellsOf(page, 1)).toHaveText(['0700', '-ABC']);

  await drop(page, { 'bars.parquet': await toParquet(bars('P', 'Q')) });
  await eventually(cellsOf(page, 1)).toHaveText(['P', 'Q']);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open files').click()]);
  await chooser.setFiles({ name: 'bars.arrow', mimeType: '', buffer: Buffer.from(toArrowIpc(bars('A', 'B'))) });
  await eventually(cellsOf(page, 1)).toHaveText(['A', 'B']);

  for (const [format, read] of Object.entries({ CSV: readCsv, Parquet: readParquet, Arrow: readArrow })) {
    const table = await (await read(await download(page, `History as ${format}`))).collect();
    assert.deepEqual(table.column('value: DIFF(Price)').toValues(), [null, 2.5, null, -1]);
    assert.deepEqual(table.column("decile: DECILE(DIFF(Price), ties = 'together')").toValues(), [null, 1, null, 2]);
  }
});

test('a file that could mean two things is asked about, and the market stays meanwhile', async (t) => {
  const page = await openDifferences(t);
  await drop(page, { 'ACME.csv': 'Date,Close\n01/02/2024,10\n02/02/2024,11\n03/02/2024,15\n' });
  await eventually(page.locator('.failure').getByRole('alert')).toHaveText(/ACME\.csv.*dates/);
  await eventually(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '501');
  await page.getByRole('button', { name: "dates: 'dmy'" }).click();
  await eventually(chartOf(page).locator('.readout')).toHaveText(/^2024-02-03Price 15.00DIFF\(Price\) 4$/);
  await eventually(page.locator('.failure')).toHaveCount(0);
});

test('a file without a header is given one, and an id that stopped early says so', async (t) => {
  const page = await openDifferences(t);
  await drop(page, { 'bars.csv': 'A,2024-01-02,5\nB,2024-03-13,1.0425\nB,2024-03-14,1.5425\n' });
  await page.getByText('More options').click();
  await page.getByRole('combobox', { name: 'columns' }).fill('id, date, Close');
  await page.keyboard.press('Enter');
  await eventually(page.locator('tbody td')).toHaveText([
    'B',
    '1.5425',
    '+47.96%',
    '0.50',
    '1',
    'A',
    'No price after 2024-01-02',
  ]);
});

test('a file with a bad price, no numbers or no rows is refused with the cause', async (t) => {
  const page = await openDifferences(t);
  for (const [data, cause] of [
    ['Date,Close\n2024-03-11,1\n2024-03-12,2\n2024-03-13,1O\n', /line 4: "1O"/],
    ['Date,Ticker\n2024-03-11,A\n', /no column of numbers/],
    ['Date,Close\n', /no rows/],
    ['', /empty/],
  ]) {
    await drop(page, { 'bad.csv': data });
    await eventually(page.locator('.failure').getByRole('alert')).toHaveText(cause);
    await eventually(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '501');
  }
});

test('names and cells from files stay text, on the page and in a spreadsheet', async (t) => {
  const page = await openDifferences(t);
  const markup = '<img id=planted src=absent>';
  await drop(page, { [`${markup}.csv`]: `id,t,a ${markup}\n${markup},1,1\n${markup},2,5\n=1+1,1,1\n=1+1,2,2\n` });
  await eventually(cellsOf(page, 1)).toHaveText([markup, '=1+1']);
  await eventually(page.getByRole('status')).toHaveText(`${markup}.csv`);
  await eventually(page.locator('.reading b')).toHaveText(`a ${markup}`);
  await eventually(chartOf(page).getByRole('heading')).toHaveText(markup);
  assert.match(String(await download(page, 'Newest values as CSV')), /^'=1\+1,2,1,2\r?$/m);

  await setFormula(page, 'img');
  await page.keyboard.press('Control+Space');
  await eventually(page.getByRole('option').first()).toContainText(markup);
  await eventually(page.locator('.hint')).toContainText(markup);
  await eventually(page.locator('#planted')).toHaveCount(0);
});

// Only Chromium's protocol can drag a real folder onto a page.
test('a dropped folder gives its data files, and one that has none or is a logged table is refused', async (t) => {
  const page = await openDifferences(t);
  const protocol = await page.context().newCDPSession(page);
  const dropFolder = async (folder) => {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await protocol.send('Input.dispatchDragEvent', { type, x: 300, y: 400, data });
    }
  };
  const folder = temporaryFolder();
  for (const name of ['notes.txt', '._A.csv']) writeFileSync(join(folder, name), 'No table');
  await dropFolder(folder);
  await eventually(page.locator('.failure')).toContainText('has no CSV, Parquet or Arrow files');

  // Chromium lists a folder a hundred entries at a time.
  const names = ['_GSPC', ...Array.from({ length: 120 }, (_, i) => `S${i}`)];
  for (const name of names) writeFileSync(join(folder, `${name}.csv`), 'Date,Close\n2024-03-13,1\n2024-03-14,2\n');
  await dropFolder(folder);
  await eventually(page.getByRole('status')).toHaveText('121 files');
  await eventually(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '122');

  mkdirSync(join(folder, '_delta_log'));
  await dropFolder(folder);
  await eventually(page.locator('.failure')).toContainText('is a Delta or Hudi table');
});
