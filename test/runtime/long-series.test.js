// A recurrence over one long series runs in stretches side by side. Beside other series it runs straight through.
import { describe, expect, it } from 'vitest';
import { BUILT_INS } from '../../src/functions/built-ins.js';
import { engineOver, random } from '../support/market.js';

const ROWS = 30_000;
const CHANGES = {
  'a random walk': (price) => price,
  // A burn-in cannot forget these, so the stretches after them are run again.
  outliers: (price, row) => (row % 2800 === 2799 ? 1e200 : price),
  'long halts': (price, row) => (row % 9000 > 4000 ? 50 : price),
  gaps: (price, row) => (row < 700 || row % 97 === 0 ? Number.NaN : price),
};
const RECURRENT = ['EMA', 'RMA', 'T3', 'KAMA', 'RSI', 'ADX', 'SAR', 'MACD_HIST', 'CUMSUM'];
const formulas = {
  ...Object.fromEntries(RECURRENT.map((name) => [name, BUILT_INS.require(name).example])),
  'several states': 'SUPERTREND(High, Low, Close).supertrend',
  'several rows back': 'RECUR(GREATEST(0.5 * PREV(3) + 0.2 * PREV(1), Close), [Close, 0, Close])',
  'no forgetting': 'RECUR(GREATEST(PREV(1), Close) + 1, [0])',
  'a record, which only seems to forget': 'RECUR(GREATEST(PREV(1), Close), [Close])',
  // Until it starts, its state is all zeros but for the count of initial rows.
  'a late start': 'RECUR(ABS(PREV(1) - PREV(2)), [0, CUMSUM(Volume) % 9000 < 3 ? 0 : null])',
};

/** The same series under several ids. */
async function historyOf(change, copies) {
  const next = random(5);
  let price = 100;
  const closes = Array.from({ length: ROWS }, (_, row) => change((price *= 0.99 + 0.02 * next()), row));
  const column = (cell) => new Float64Array(copies * ROWS).map((_, row) => cell(row % ROWS, Math.floor(row / ROWS)));
  const engine = await engineOver(
    {
      id: Int32Array.from(column((_, id) => id)),
      date: Int32Array.from(column((row) => row)),
      ...{ Close: column((row) => closes[row]), Volume: column(() => 1) },
      ...{ High: column((row) => closes[row] * 1.01), Low: column((row) => closes[row] * 0.99) },
    },
    { threads: 1 },
  );
  return engine.history(formulas);
}

describe.each(Object.keys(CHANGES))('with %s', (name) => {
  it.each([1, 2])('%i series give the bits that three do', async (copies) => {
    const [few, three] = [await historyOf(CHANGES[name], copies), await historyOf(CHANGES[name], 3)];
    for (const formula of Object.keys(formulas)) {
      const [actual, expected] = [few, three].map((table) => table.column(formula).toArray());
      expect(actual.some(Number.isFinite)).toBe(true);
      expect(
        actual.findIndex((value, row) => !Object.is(value, expected[row])),
        formula,
      ).toBe(-1);
    }
  });
});
