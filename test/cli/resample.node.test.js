import { expect, test } from 'vitest';
import { workspace } from './cli.js';

const { run } = workspace({
  'ticks.csv': `Symbol,Time,Price,Size
A,2024-05-01T13:29:00Z,9,1
A,2024-05-01T13:31:00Z,10,2
A,2024-05-01T13:31:00Z,12,2
B,2024-05-01T13:45:00Z,5,7
A,2024-05-01T14:29:00Z,11,3
`,
  'header.csv': 'Symbol,Time,Price\n',
  'sectors.csv': 'Symbol,Sector\nA,Oil\nB,Gas\n',
});

async function csv(formula, ...args) {
  const { code, stdout, stderr } = await run(['query', formula, 'ticks.csv', ...args, '--format', 'csv']);
  expect(code, stderr).toBe(0);
  return stdout.trim().split('\n').slice(1);
}

test('makes the usual columns of bars from ticks, on the clock of a session', async () => {
  const formulas = 'o = Open; h = High; l = Low; c = Close; v = Volume';
  const session = ['--zone', 'America/New_York', '--offset', '09:30'];
  expect(await csv(formulas, '--resample', '1h', ...session, '--history')).toEqual([
    'A,2024-05-01T12:30:00.000Z,9,9,9,9,1',
    'A,2024-05-01T13:30:00.000Z,10,12,10,11,7',
    'B,2024-05-01T13:30:00.000Z,5,5,5,5,7',
  ]);
});

test('goes with derived columns, attributes and a screen', async () => {
  const flags = ['--resample', '1d', '--let', 'Range = High - Low', '--join', 'sectors.csv'];
  expect(await csv('Range', ...flags, '--where', "Sector == 'Oil' && Size > 1")).toEqual(['A,2024-05-01,3,Oil']);
});

test.each([
  [['Close', '--resample', '5'], 1, /"5" is not a length of time/],
  [['Clos', '--resample', '5m'], 1, /There is no column Clos\b.*Close/],
  [['1', '--resample', '5m', '--zone', 'Mars'], 1, /Mars/],
  [['Close', '--offset', '09:30'], 2, /go with --resample/],
  [['Price'], 1, /--resample/],
])('says what is wrong with %j', async ([formula, ...flags], code, problem) => {
  const result = await run(['query', formula, 'ticks.csv', ...flags]);
  expect(result.stderr).toMatch(problem);
  expect(result.code).toBe(code);
});

test('says so if there are no ticks', async () => {
  expect((await run(['query', 'Close', 'header.csv', '--resample', '1h'])).stderr).toMatch(/no rows to make bars of/);
});
