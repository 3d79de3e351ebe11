import { expect, test } from 'vitest';
import { workspace } from './cli.js';

const series = (...closes) =>
  `Date,Close,Adj Close\n${closes.map((x, i) => `2024-03-1${i + 1},${x},${x / 2}\n`).join('')}`;
const { run } = workspace({
  'prices/A.csv': series(10, 12, 11),
  'prices/B.csv': series(10, 11, 15),
  'prices/C.csv': series(8, 6, 8),
  'sectors.tsv': 'Sector\tSymbol\nOil\t$A\nOil\t$B\n',
  'caps.csv': 'id,Cap\nZ,9\nC,1\nB,?!\nA,2\n',
  'repeat.csv': 'Date,Close\n2024-03-11,1\n2024-03-11,2\n',
  'twice.csv': 'id,Sector\nA,Oil\nA,Gas\n',
  'mine.qf': '# Twice the move.\nDOUBLE(x, n = 1) =\n  2 * DIFF(x, n)\n\nHALVED() = `Adj Close`\n',
  'bad.qf': 'ONE(x) = 1\n\nTWO(x) = RSX(x)\n',
  'wide.csv': 'date,AA,BB\n2024-03-11,1,\n2024-03-12,2,3\n',
  'typo.csv': 'Date,Open,Close\n2024-03-11,1,1\n2024-03-12,2,1O\n2024-03-13,3,3\n',
  'gaps.csv': 'Day,Open,Close,Volume\n1,1,1,\n2,2,2,5\n3,3,,5\n4,4,4,5\n5,null,null,null\n6,6,6,5\n',
  'stale.csv':
    'id,Date,Open,Close\nA,2024-01-01,1,1\nA,2024-01-02,1,\nA,2024-01-03,1,3\nB,2024-03-01,1,1\nB,2024-03-02,1,2\n',
  'open.csv': 'Date,Close\n01/02/2024,1\n',
});

async function csv(formula, ...args) {
  const { code, stdout, stderr } = await run(['query', formula, ...args, '--format', 'csv']);
  expect(code, stderr).toBe(0);
  return stdout.trim().split('\n');
}

test('gives the newest values, or those at a date, or a history', async () => {
  expect(await csv('DIFF(close)', 'prices')).toEqual([
    'id,time,value',
    'A,2024-03-13,-1',
    'B,2024-03-13,4',
    'C,2024-03-13,2',
  ]);
  expect(await csv('DIFF(Close)', 'prices/A.csv', '--at', '2024-03-12')).toContain('A,2024-03-12,2');
  expect(await csv('DIFF(Close)', 'prices/A.csv', '--to', '2024-03-12')).toEqual([
    'id,time,value',
    'A,2024-03-11,',
    'A,2024-03-12,2',
  ]);
});

test('takes several formulas, derived columns, an order and a limit', async () => {
  const flags = ['--let', 'Price = `Adj Close`', '--sort', 'Move desc', '--limit', '2'];
  const rows = ['id,time,move,Close == 8', 'B,2024-03-13,2,false', 'C,2024-03-13,1,true'];
  expect(await csv('move = DIFF(Price); Close == 8', 'prices', ...flags)).toEqual(rows);
});

test('calls functions of text and times', async () => {
  const formula = "tag = concat(lower(id), dayOfMonth(LAG(Date))); week = toDate(dateTrunc('week', Date))";
  expect(await csv(formula, 'prices/A.csv')).toEqual(['id,time,tag,week', 'A,2024-03-13,a12,2024-03-11']);
});

test('takes functions from a file', async () => {
  expect(await csv('DOUBLE(HALVED(), 2)', 'prices/B.csv', '--functions', 'mine.qf')).toContain('B,2024-03-13,5');
  expect((await run(['functions', 'double', '--functions', 'mine.qf'])).stdout).toContain('Twice the move.');
});

test('joins attributes, and names the ids that have none', async () => {
  const { stdout, stderr } = await run([
    'query',
    'RANK(Close, by = Sector)',
    'prices',
    '--join',
    'sectors.tsv',
    '--format',
    'json',
  ]);
  const [a, b, c] = JSON.parse(stdout);
  expect([a, b.value, c.Sector]).toEqual([{ id: 'A', time: '2024-03-13', value: 2, Sector: 'Oil' }, 1, null]);
  expect(stderr).toBe('quantframe: sectors.tsv has no row for C.\n');
});

test('reads standard input, steps, and a column for each ticker', async () => {
  const { stdout } = await run(['query', 'DIFF(x)', '--at', '2', '--format', 'json'], 't,x\n1,5\n2,7\n3,0\n');
  expect(JSON.parse(stdout)).toEqual([{ id: 'stdin', time: 2, value: 2 }]);
  expect(await csv('Price', 'wide.csv')).toEqual(['id,time,value', 'AA,2024-03-12,2', 'BB,2024-03-12,3']);
  expect(await csv('AA + BB', 'wide.csv')).toContain('wide,2024-03-12,5');
});

test('a typo does no harm to formulas over other columns', async () => {
  expect(await csv('Open', 'typo.csv')).toContain('typo,2024-03-13,3');
});

test.each([
  [['Close', 'typo.csv'], 1, 'typo.csv, line 3: "1O" in column Close is not a number'],
  [['Close', 'open.csv'], 1, 'Set --dates dmy for the day first, or --dates mdy'],
  [['RSI(Clsoe)', 'prices'], 1, 'Did you mean Close?'],
  [['RSX(Close)', 'absent.csv'], 1, 'Did you mean RSI?'],
  [['Close', 'absent.csv'], 1, 'Cannot read absent.csv'],
  [['Close', 'prices', '--functions', 'bad.qf'], 1, 'bad.qf, line 3: There is no function RSX'],
  [['Close', 'prices', '--join', 'twice.csv'], 1, 'twice.csv, line 3: "A" has a row already'],
  [['Close', 'prices', '--at', '2024-03-12', '--history'], 2, 'cannot be used with'],
  [['Close', 'prices', '--out', 'result.xlsx'], 2, 'Add --format'],
])('refuses %j with code %i', async (args, code, message) => {
  const result = await run(['query', ...args]);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test('has help with examples, and describes functions', async () => {
  expect(await run(['query', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Examples:') });
  expect((await run(['functions'])).stdout).toMatch(/^ {2}DECILE /m);
  expect((await run(['functions', 'rsi'])).stdout).toContain("RSI(x, n = 14, start = 'mean')");
  expect((await run(['functions', 'bbands'])).stdout).toContain('Outputs: .upperband .middleband .lowerband');
  expect((await run(['functions', 'heikin', 'ashi'])).stdout).toMatch(/^ {2}HA /m);
  expect((await run(['functions', 'psar'])).stdout).toMatch(/^ {2}SAR /m);
  expect(await run(['functions', 'decyle'])).toMatchObject({ code: 1, stderr: expect.stringContaining('DECILE?') });
});

test('sorts missing values last in either direction, and reads a joined table with --missing', async () => {
  const sorted = async (key) =>
    (await csv('Close', 'prices', '--join', 'caps.csv', '--missing', '?!', '--sort', key)).slice(1).map(([id]) => id);
  expect(await sorted('cap')).toEqual(['C', 'A', 'B']);
  expect(await sorted('cap desc')).toEqual(['A', 'C', 'B']);
});

test('names the lines of two rows with one time', async () => {
  expect((await run(['query', 'Close', 'repeat.csv'])).stderr).toContain(
    'repeat.csv, line 2 and in repeat.csv, line 3',
  );
});

test('says when a file stands in the place of the formula', async () => {
  expect((await run(['query', 'wide.csv', 'Close'])).stderr).toContain('the formula comes before the files');
});

test('says once which gaps made results missing, and otherwise nothing', async () => {
  const warning = async (...args) => (await run(['query', ...args, 'gaps.csv', '--time', 'Day'])).stderr;
  const remedies =
    /^quantframe: gaps in Close made some results missing.*gaps = 'skip'.*minPeriods.*FILL\(Close\)\.\n$/;
  expect(await warning('a = SMA(close, 3); b = SMA(Close + Volume, 4)')).toMatch(remedies);
  expect(await warning('SMA(P, 2)', '--history', '--let', 'P = Close')).toMatch(remedies);
  expect(await warning('SMA(Close, 2)')).toBe('');
  expect(await warning('SMA(Close, 30)')).toBe('');
  expect((await run(['query', 'SMA(Close, 2)', 'stale.csv'])).stderr).toBe('');
  expect(await warning("SMA(Close, 2, gaps = 'skip')", '--history')).toBe('');
});
