import { expect, it } from 'vitest';
import { Table } from '../../../src/index.js';
import { day, engineOver } from '../../support/market.js';

const KEYS = { id: 'id', time: 'date' };
const valuesOf = (table) => table.column('value').toValues();
const hours = [0, 10, 15, 24, 34, 39, 48, 58];
const bars = { id: hours.map(() => 'a'), date: hours.map((hour) => new Date(+day(0) + hour * 3_600_000)), Last: hours };

async function closesAt(date) {
  const engine = await engineOver(bars);
  await engine.frames.bind('daily', Table.from({ id: ['a', 'a', 'a'], date, Close: [1, 2, 3] }), KEYS);
  return valuesOf(await engine.history('Close + 0 * Last'));
}

it("keeps a day's value from that day's bars, whether its date is text or a Date", async () => {
  for (const date of [['2020-01-01', '2020-01-02', '2020-01-03'], [0, 1, 2].map(day)]) {
    expect(await closesAt(date)).toEqual([null, null, null, 1, 1, 1, 2, 2]);
  }
});

it('shows a value that has a time of day from that time', async () => {
  const times = ['2020-01-01T15:00', '2020-01-02T15:00', '2020-01-03T15:00'];
  expect(await closesAt(times)).toEqual([null, null, 1, 1, 1, 2, 2, 2]);
});

it('joins slower data to a frame that has only its first bar', async () => {
  const engine = await engineOver({ id: ['a'], date: [day(100)], Price: [12] });
  await engine.frames.bind('reports', Table.from({ id: ['a', 'a'], date: [day(0), day(90)], EPS: [2, 3] }), KEYS);
  await engine.frames.bind('sectors', Table.from({ id: ['a'], date: [day(0)], Sector: ['Tech'] }), KEYS);
  for (const formula of ['Price / EPS', "Sector == 'Tech' ? Price / 3 : 0"]) {
    expect((await engine.latest(formula)).toRows()).toEqual([{ id: 'a', time: day(100), value: 4 }]);
  }
});

it('joins each snapshot with its own generation of the joined frame', async () => {
  const engine = await engineOver({ id: ['a', 'a'], date: [day(1), day(2)], Price: [6, 12] });
  const reports = await engine.frames.bind('reports', Table.from({ id: ['a'], date: [day(0)], EPS: [2] }), KEYS);
  const snapshot = await engine.snapshot();
  await reports.upsert([{ id: 'a', date: day(0), EPS: 3 }]);
  const answers = [];
  for (const of of [snapshot, engine, snapshot, engine]) answers.push(valuesOf(await of.history('Price / EPS')).join());
  expect(answers).toEqual(['3,6', '2,4', '3,6', '2,4']);
});

it('joins sectors as of each row, even if their only change came after one day', async () => {
  const engine = await engineOver({ id: ['a', 'a', 'b', 'b'], date: [4, 5, 4, 5].map(day), Price: [1, 2, 3, 4] });
  const sectors = Table.from({ id: ['a', 'b', 'b'], date: [0, 0, 1].map(day), Sector: ['Tech', 'Banks', 'Tech'] });
  await engine.frames.bind('sectors', sectors, KEYS);
  expect(valuesOf(await engine.history("Sector == 'Tech' ? Price : 0"))).toEqual([1, 2, 3, 4]);
});
