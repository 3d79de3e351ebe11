import { afterAll, describe, expect, it } from 'vitest';
import { Table } from '../../src/data/table.js';
import { parse } from '../../src/expr/parse.js';
import { BUILT_INS } from '../../src/functions/built-ins.js';
import { buildPanel } from '../../src/ops/build-panel.js';
import { splitByTime } from '../../src/plan/by-time.js';
import { expand } from '../../src/plan/expand.js';
import { Graph } from '../../src/plan/graph.js';
import { aggregates } from '../../src/runtime/aggregates.js';
import { history } from '../../src/runtime/history.js';
import { CALLING_THREAD } from '../../src/runtime/runner.js';
import { Pool } from '../../src/runtime/workers/pool.js';
import { day, market } from '../support/market.js';

const panelOf = (shape) => buildPanel(Table.from(market(shape)), { id: 'id', time: 'date' });
const panel = panelOf({ series: 12, days: 1500, rough: true });
const columns = new Map([...panel.fields, panel.time].map(({ name, type }) => [name, type]));
const scope = { functions: BUILT_INS, columns, time: panel.time };
const pool = new Pool(2);
afterAll(() => pool.close());

/** A formula's values, and how many tasks made them. */
async function run(formula, options, { over = panel, runner = CALLING_THREAD } = {}) {
  const plan = expand([['value', parse(formula)]], scope);
  let tasks = 0;
  const table = await history(over, plan, runner, { ...options, onProgress: () => tasks++ });
  return { values: table.column('value').toValues(), tasks };
}

async function expectSameInBands(formula, range, where) {
  const [whole, banded] = [await run(formula, range, where), await run(formula, { ...range, exchangeBytes: 1 }, where)];
  expect(banded.values.findIndex((value, row) => !Object.is(value, whole.values[row]))).toBe(-1);
  expect(banded.values.length).toBe(whole.values.length);
  expect(whole.values.some((value) => value !== null)).toBe(true);
  return banded.tasks > whole.tasks;
}

describe('bands', () => {
  it.each([
    'DECILE(RSI(Close))',
    'EMA(ZSCORE(STDDEV(Close, 10), by = Sector), 5) + Volume',
    'CUMSUM(RANK(CORR(RANK(Close), LAG(Volume, 3), 7)))',
    "RANK(SMA(Close, 5, gaps = 'skip')) > MEDIAN(RANK(Open), 9, minPeriods = 2)",
    'RANK(CUMSUM(Volume, reset = Close > Open))',
    'RANK(RECUR(MAX(Close, 2) + 0.5 * PREV(1), 0))',
  ])('give the same bits for %s', async (formula) => {
    expect(await expectSameInBands(formula, {})).toBe(true);
    expect(await expectSameInBands(formula, { from: day(700), to: day(1400) })).toBe(true);
  });

  it.each(['RANK(LEAD(Close))', "RANK(SMA(Close, '10d'))", 'RANK(SMA(Close, 200))'])(
    'are not used for %s, which could not resume or would lose by it',
    async (formula) => {
      expect(await expectSameInBands(formula, {})).toBe(false);
    },
  );

  it('carry results and states from worker to worker', async () => {
    const where = { over: panelOf({ series: 300, days: 1200, rough: true }), runner: pool };
    await run('DECILE(Close) + RANK(Open)', {}, where);
    expect(await expectSameInBands('SMA(DECILE(RSI(Close)), 3)', {}, where)).toBe(true);
  });

  it('give the same rows by time', async () => {
    const graph = new Graph();
    const whole = expand([['value', parse('CS_MAX(EMA(Close, 3))')]], scope, graph);
    const plan = splitByTime(graph, whole, { by: [], isShared: () => false });
    const tasks = [];
    const rowsOf = async (exchangeBytes) =>
      (
        await aggregates(panel, plan, CALLING_THREAD, { exchangeBytes, onProgress: ({ total }) => tasks.push(total) })
      ).toRows();
    expect(await rowsOf(undefined)).toEqual(await rowsOf(1));
    expect(tasks.at(-1)).toBeGreaterThan(tasks[0]);
  });
});
