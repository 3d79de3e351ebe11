import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnsOf, tableOf } from './reading.js';

const CLEAN = 'Date,Close,Volume\n2024-03-11,10.5,100\n2024-03-12,11,200\n';
const EXPECTED = { Date: ['2024-03-11', '2024-03-12'], Close: [10.5, 11], Volume: [100, 200] };
const [HEADER, FIRST, SECOND] = CLEAN.split('\n');
const quoteAll = (text) => text.replace(/[^,\n]+/g, '"$&"');

test.each(
  Object.entries({
    semicolons: CLEAN.replaceAll(',', ';').replace('.', ','),
    tabs: CLEAN.replaceAll(',', '\t'),
    bars: CLEAN.replaceAll(',', '|'),
    'Windows line ends and a byte order mark': `\ufeff${quoteAll(CLEAN).replaceAll('\n', '\r\n')}`,
    'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
    'mixed line ends': `${HEADER}\r\n${FIRST}\n${SECOND}\r\n`,
    'no last line end': CLEAN.trim(),
    spaces: CLEAN.replaceAll(',', ' , '),
    'spaces before quotes': quoteAll(CLEAN).replaceAll(',', ', '),
    'a delimiter after every row': CLEAN.replaceAll('\n', ',\n'),
    'a delimiter after data rows': CLEAN.replaceAll('00\n', '00,\n'),
    titles: `Prices,,\nExported,2024-03-15,\n,,\n${CLEAN}`,
    comments: `# Daily, adjusted, in dollars\n# 2 rows\n${CLEAN}`,
    'a line for Excel': `sep=;\n${CLEAN.replaceAll(',', ';')}`,
    'names of groups': `When,Values,Values\n${CLEAN}`,
    'empty rows': `\n${HEADER}\n\n${FIRST}\n  \n,,\n${SECOND}\n,,\n\n`,
    'a footnote': `${CLEAN}\n"Downloaded on 15 March 2024, at noon"\nSource: the exchange,,\n`,
    'two files end to end': `${HEADER}\n${FIRST}\n${HEADER}\n${SECOND}\n`,
    'angle brackets': CLEAN.replace(/[A-Z]\w+/g, '<$&>'),
    'the three header rows of yfinance': `Price,Close,Volume\nTicker,A,A\nDate,,\n${FIRST}\n${SECOND}\n`,
  }),
)('reads a file with %s', async (_, text) => {
  expect(await columnsOf(text)).toEqual(EXPECTED);
  expect(await columnsOf(new TextEncoder().encode(text))).toEqual(EXPECTED);
});

test.each([
  'Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n2024-03-11,1,,2,\n2024-03-12,3,4,5,6\n',
  'Ticker,A,A,B,B\nPrice,Close,Open,Close,Open\nDate,,,,\n2024-03-11,1,2,,\n2024-03-12,3,5,4,6\n',
])("turns yfinance's tickers side by side into long form", async (text) => {
  const dates = ['2024-03-11', '2024-03-12', '2024-03-12'];
  expect(await columnsOf(text)).toEqual({ Ticker: ['A', 'A', 'B'], Date: dates, Close: [1, 3, 4], Open: [2, 5, 6] });
});

test('reads small and odd tables', async () => {
  expect(await columnsOf('x\n1\n2\n')).toEqual({ x: [1, 2] });
  expect(await columnsOf('a,b\n')).toEqual({ a: [], b: [] });
  expect(await columnsOf('Sectors\n\nid,sector\nA,Oil\n')).toEqual({ id: ['A'], sector: ['Oil'] });
  expect(await columnsOf(',Close\n2024-03-11,1\n')).toEqual({ column1: ['2024-03-11'], Close: [1] });
  expect(await columnsOf('date,7203,6758\n2024-03-11,1,2\n')).toEqual({ date: ['2024-03-11'], 7203: [1], 6758: [2] });
  expect(await columnsOf('a,b\n"x ""y""\nz",1\n')).toEqual({ a: ['x "y"\nz'], b: [1] });
  expect(await columnsOf('a,b\nx,\ny,\nz,1\n')).toEqual({ a: ['x', 'y', 'z'], b: [null, null, 1] });
});

test('asks for names where there is no header', async () => {
  const bare = `${FIRST}\n${SECOND}\n`;
  await expect(tableOf(bare)).rejects.toThrow(/line 1: there is no header.*\{ columns: \[/);
  expect(await columnsOf(bare, { columns: Object.keys(EXPECTED) })).toEqual(EXPECTED);
  expect(Object.keys(await columnsOf(bare, { columns: ['d'] }))).toEqual(['d', 'column2', 'column3']);
  expect(Object.keys(await columnsOf(CLEAN, { columns: ['d'] }))).toEqual(['d', 'Close', 'Volume']);
  expect(await columnsOf('A,Oil\nB,Gas\n', { columns: ['id', 'x'] })).toEqual({ id: ['A', 'B'], x: ['Oil', 'Gas'] });
  expect(await columnsOf('x\n2023,2024\n1,2\n', { skip: 1 })).toEqual({ 2023: [1], 2024: [2] });
});

test.each([
  [`${HEADER}\n2024-03-10,9\n${FIRST}\n`, 'line 2: the row has 2 cells, but there are 3 columns: "2024-03-10 | 9"'],
  [`${CLEAN}2024-03-13`, 'line 4: the row has 1 cell'],
  [`${CLEAN}2024-03-13,1,234,5\n`, 'line 4: the row has 4 cells'],
  [`${CLEAN}2024-03-13,1,234,\n`, 'line 4: the row has 4 cells'],
  [`${HEADER}\n${FIRST}\nA remark: in the middle\n${SECOND}\n`, 'line 3: the row has 1 cell'],
  [`${CLEAN}2024-03-13,"12,300\n${FIRST}\n`, 'line 4: a quote is not closed at the end of its cell: "\\"12,300"'],
  [quoteAll(CLEAN).replace('10.5"', '10.5'), 'line 2: a quote is not closed'],
  ['a,b\n"x\n\ny",1\nz,2\nz,oops\n', 'line 6: "oops"'],
  ['a,b\nx,oops\ny,1\nz,2\n', 'line 2: "oops"'],
  ['Date,a,a\n2024-03-11,1,2\n', 'two columns named a'],
  [' \n\n', 'prices.csv is empty'],
  [`"${CLEAN.repeat(2000)}`, 'line 1: a quote is not closed'],
])('refuses bad file %#', async (text, message) => {
  await expect(columnsOf(text)).rejects.toThrow(message);
});

test('refuses an endless row before it fills the memory', async () => {
  async function* endless() {
    yield `${CLEAN}"`;
    for (;;) yield `${FIRST}\n`.repeat(10_000);
  }
  await expect(tableOf(endless())).rejects.toThrow('line 4: the row is longer than');
});

test('names the option for text that is not UTF-8', async () => {
  const latin = Uint8Array.from('Stücke\n1\n', (char) => char.charCodeAt(0));
  const wide = new Uint8Array(Uint16Array.from(CLEAN, (char) => char.charCodeAt(0)).buffer);
  await expect(tableOf(latin)).rejects.toThrow("{ encoding: 'windows-1252' }");
  await expect(tableOf(wide)).rejects.toThrow("{ encoding: 'utf-16le' }");
  expect(await columnsOf(latin, { encoding: 'windows-1252' })).toEqual({ Stücke: [1] });
  expect(await columnsOf(wide, { encoding: 'utf-16le' })).toEqual(EXPECTED);
});

test('gives the same table and the same lines wherever a stream is cut', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => `${row},"é ""${row}""\r\n€",${row === 290 ? 'oops' : 1}\r\n`);
  const bytes = new TextEncoder().encode(`n,note,x\r\n${rows.join('')}`);
  const property = fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 }), async (sizes) => {
    async function* pieces() {
      for (let at = 0, i = 0; at < bytes.length; i++) yield bytes.subarray(at, (at += sizes[i % sizes.length]));
    }
    const table = await tableOf(pieces());
    expect(table.column('note').toValues()).toEqual(rows.map((_, row) => `é "${row}"\r\n€`));
    expect(() => table.column('x').chunks).toThrow('line 582:');
  });
  await fc.assert(property, { numRuns: 25, seed: 1 });
});

test('answers any text with a table or an error of its own', async () => {
  const parts = [
    ',',
    ';',
    '\n',
    '\r\n',
    '"',
    ' ',
    'Date',
    'id',
    '1',
    '1,5',
    '2024-03-11',
    '01/02/03',
    'NA',
    '#',
    '9:30',
  ];
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' }), (words) =>
    columnsOf(words.join('')).then(
      () => true,
      (error) => expect(error.name, error.stack).toBe('QuantframeError') && true,
    ),
  );
  await fc.assert(property, { numRuns: 3000, seed: 1 });
});

test.each([
  ['W1,\nW2,4\nW3,5\n', ['W1', 'W2', 'W3']],
  ['W1,NA\nW2,4\nW3,5\n', ['W1', 'W2', 'W3']],
  ['Weekly sales\nW1,\nW2,4\nW3,5\n', ['W1', 'W2', 'W3']],
  ['week,sold\nW1,\nW2,4\nW3,5\n', ['W1', 'W2', 'W3']],
])('keeps a first row without values in %j, which is given names', async (text, key) => {
  expect(await columnsOf(text, { columns: ['key', 'x'] })).toEqual({ key, x: [null, 4, 5] });
  expect(Object.values(await columnsOf(text, { columns: ['key'] }))).toEqual([key, [null, 4, 5]]);
});

test('takes neither a lone date nor a lone NA for a header, when given names', async () => {
  expect((await columnsOf('2024-03-01,\n2024-03-04,4\n', { columns: ['day', 'x'] })).x).toEqual([null, 4]);
  expect(await columnsOf('NA\n4\n5\n', { columns: ['x'] })).toEqual({ x: [null, 4, 5] });
});
