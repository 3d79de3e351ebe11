// Compares results with those that other tools gave on the same generated bars. record.py made answers.json.
import { afterAll, describe, expect, it } from 'vitest';
import * as quantframe from '../../src/index.js';
import answers from './answers.json';

const { DataFrame, Engine, Window, ...functions } = quantframe;
const bars = DataFrame.from(answers.bars);
const engine = new Engine();
await engine.frames.bind('bars', bars, { id: 'id', time: 'day' });
afterAll(() => engine.close());

/** The first rows of a table's `value` are missing where the answers are, and agree with the others to nine digits. */
function expectAnswers(table, expected) {
  const close = (value, row) => Math.abs(value - expected[row]) <= 1e-9 * Math.max(1, Math.abs(expected[row]));
  const values = table.toRows().map(({ value }) => value);
  const agreed = expected.map((answer, row) =>
    answer !== null && values[row] !== null && close(Number(values[row]), row) ? answer : values[row],
  );
  expect(agreed).toEqual(expected);
}

describe.each(['talib', 'pandas'])('as in %s', (peer) => {
  it.each(Object.keys(answers[peer]))('%s', async (formula) => {
    expectAnswers(await engine.history(formula), answers[peer][formula]);
  });
});

describe('as in Spark', () => {
  const byDay = Window.partitionBy('id').orderBy('day');
  const byLot = Window.partitionBy('id').orderBy('Lot');
  const windows = {
    'order by day': byDay,
    'order by Lot': byLot,
    'order by day rows between 3 preceding and 1 following': byDay.rowsBetween(-3, 1),
    'order by Lot range between 2 preceding and current row': byLot.rangeBetween(-2, 0),
  };

  it.each(Object.keys(answers.spark))('%s', async (sql) => {
    const [, name, list, window] = /^(\w+)\((.*)\) over \(partition by id (.*)\)$/.exec(sql);
    const build = functions[name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())];
    const args = list === '' ? [] : list.split(', ').map((arg) => Number(arg) || arg);
    const frame = bars.withColumn('value', build(...args).over(windows[window]));
    expectAnswers(await frame.collect(), answers.spark[sql]);
  });
});
