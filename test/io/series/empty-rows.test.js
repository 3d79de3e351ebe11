import { expect, test } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { readSeries, toArrowIpc } from '../../../src/io/index.js';

const columns = { id: ['A', 'A', 'A', 'A'], day: [1, 2, 3, 4], Close: [1, null, null, 4], Volume: [5, null, 7, null] };
const text = 'id,day,Close,Volume\nA,1,1,5\nA,2,null,null\nA,3,,7\nA,4,4,\n';

async function daysOf(input, options) {
  return (await (await readSeries(input, options)).frame.collect()).column('day').toValues();
}

test.each([[undefined], [['Close']], [['Volume']], [[]]])(
  'leaves out empty rows when a query uses %j',
  async (uses) => {
    expect(await daysOf(text, { uses })).toEqual([1, 3, 4]);
    expect(await daysOf(await toArrowIpc(Table.from(columns)), { uses })).toEqual([1, 3, 4]);
  },
);

test('takes a time of day beside the date as a key', async () => {
  const { frame } = await readSeries('Date,Time,Close\n2024-03-11,09:30,1\n2024-03-11,09:31,\n');
  expect(await frame.count()).toBe(1);
});

test('keeps the rows of a file that has only keys', async () => {
  expect(await daysOf('id,day\nA,1\nA,2\n')).toEqual([1, 2]);
});

test('still names the right lines', async () => {
  const { frame, id, time } = await readSeries({ data: `${text}A,4,5,6\n`, name: 'a.csv' });
  await expect(new Engine().frames.bind('a', frame, { id, time })).rejects.toThrow(/line 5.*line 6/s);
});
