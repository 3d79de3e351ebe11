import { expect, test } from 'vitest';
import { Engine } from '../../../src/index.js';
import { readSeries, toCsv } from '../../../src/io/index.js';

const rowsOf = async (input, options) =>
  toCsv(await (await readSeries(input, options)).frame.collect())
    .split('\n')
    .slice(1, -1);

async function bind(input, options) {
  const { frame, id, time } = await readSeries(input, options);
  await new Engine().frames.bind('rows', frame, { id, time });
}

test('counts a row that repeats exactly once, also across files', async () => {
  expect(await rowsOf(['id,t,x,y\nA,2,5,\nA,1,4,1\n', 'id,t,x,y\nA,3,6,1\nA,2,5.0,\n'])).toEqual([
    'A,2,5,',
    'A,1,4,1',
    'A,3,6,1',
  ]);
});

test('keeps the first or the last of rows that differ', async () => {
  const text = 'id,t,x\nA,1,1\nB,1,9\nA,1,2\nA,1,3\n';
  expect(await rowsOf(text, { duplicates: 'first' })).toEqual(['A,1,1', 'B,1,9']);
  expect(await rowsOf(text, { duplicates: 'last' })).toEqual(['B,1,9', 'A,1,3']);
  await expect(rowsOf(text, { duplicates: true })).rejects.toMatchObject({ code: 'BAD_OPTION' });
});

test('does not take rows for the same because they differ only in a column that is not used', async () => {
  const text = 'id,t,x,y\nA,0,1,1\nA,0,1,1\nA,1,1,1\nA,1,1,2\n';
  for (const input of [text, new Blob([text]).stream()]) {
    await expect(bind(input, { uses: ['x'] })).rejects.toThrow(/line 4 and in the input, line 5.*duplicates/);
  }
});

test('makes one id of several columns, and never the same of different parts', async () => {
  expect(await rowsOf('a,b,t,x\nA/B,C,1,1\nA,B/C,1,2\nA,07,1,3\n', { id: ['a', 'b'] })).toEqual([
    '"""A/B""/C",A/B,C,1,1',
    '"A/""B/C""",A,B/C,1,2',
    'A/07,A,07,1,3',
  ]);
});
