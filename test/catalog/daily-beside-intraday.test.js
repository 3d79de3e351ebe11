import { expect, it } from 'vitest';
import { DataFrame } from '../../src/index.js';
import { day, engineOver } from '../support/market.js';

const hours = [0, 10, 15, 24, 34, 39, 48, 58];
const bars = { id: hours.map(() => 'a'), date: hours.map((hour) => new Date(+day(0) + hour * 3_600_000)), Last: hours };

async function closesAt(date) {
  const engine = await engineOver(bars);
  await engine.frames.bind('daily', DataFrame.from({ id: ['a', 'a', 'a'], date, Close: [1, 2, 3] }), {
    id: 'id',
    time: 'date',
  });
  return (await engine.history('Close + 0 * Last')).column('value').toValues();
}

it("keeps a day's value from that day's bars, whether its date is text or a Date", async () => {
  for (const date of [['2020-01-01', '2020-01-02', '2020-01-03'], [0, 1, 2].map(day)]) {
    expect(await closesAt(date)).toEqual([null, null, null, 1, 1, 1, 2, 2]);
  }
});

it('shows a value that has a time of day from that time', async () => {
  expect(await closesAt(['2020-01-01T15:00', '2020-01-02T15:00', '2020-01-03T15:00'])).toEqual([
    null,
    null,
    1,
    1,
    1,
    2,
    2,
    2,
  ]);
});
