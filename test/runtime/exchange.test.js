import { describe, expect, it } from 'vitest';
import { engineOver, market } from '../support/market.js';

/** For each row, what `across` gives for it and all the rows of its date. */
function byDate({ date, Close, Open }, across) {
  const rows = date.map((_, row) => ({ close: Close[row], isUp: Close[row] > Open[row] }));
  const dates = new Map(date.map((day) => [day, []]));
  for (const [index, row] of rows.entries()) dates.get(date[index]).push(row);
  return rows.map((row, index) => across(row, dates.get(date[index])));
}

const without = (columns, isDropped) =>
  Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells.filter((_, row) => !isDropped(row))]));

// Bytes change order in squares of eight series by eight times, so these have whole squares, edges, and none.
describe.each([
  ['one square', market({ series: 8, days: 8 })],
  ['squares with edges', market({ series: 21, days: 43 })],
  ['squares between holes', without(market({ series: 40, days: 70 }), (row) => row % 911 === 5)],
  ['scattered rows', without(market({ series: 21, days: 43 }), (row) => row % 3 === 0)],
])('booleans, in %s,', (_, columns) => {
  const valuesOf = async (formula) => (await (await engineOver(columns)).history(formula)).column('value').toValues();

  it('reach a stage by time', async () => {
    const peers = byDate(columns, ({ isUp }, rows) => rows.filter((other) => other.isUp === isUp).length);
    expect(await valuesOf('CS_COUNT(Close, by = Close > Open)')).toEqual(peers);
  });

  it('come back from one', async () => {
    const isBelow = byDate(columns, ({ close }, rows) => rows.some((other) => other.close > close));
    expect(await valuesOf('Close < CS_MAX(Close)')).toEqual(isBelow);
  });
});
