// The jobs of suites/chromium.mjs. This file runs unchanged in Node and on a page.
import { rsi } from '../dist/arrays.js';
import { DataFrame, desc, Engine, expr, ntile, Window } from '../dist/index.js';
import { market } from './market.mjs';

const MAIN = 'DECILE(RSI(Close, 14))';
const CHECKED = 5000;

async function bound(series, days) {
  const { id, date, High, Low, Close } = market(series, days);
  const engine = new Engine();
  await engine.frames.bind('prices', DataFrame.from({ id, date, High, Low, Close }), { id: 'id', time: 'date' });
  return engine;
}

const history = (formula) => async (series, days) => {
  const engine = await bound(series, days);
  return () => engine.history(formula);
};

/** By name: the series and days of a job, and a set-up that gives the work to time. */
export const JOBS = {
  [MAIN]: [3000, 2520, history(MAIN)],
  [`${MAIN}, 500 series of 252`]: [500, 252, history(MAIN)],
  latest: [
    1000,
    2520,
    async (series, days) => {
      const engine = await bound(series, days);
      return () => engine.latest(MAIN, { at: new Date(Date.UTC(2010, 0, days - 1)) });
    },
  ],
  'EMA(Close, 14)': [1000, 2520, history('EMA(Close, 14)')],
  'BB_UPPER(Close, 20, 2)': [1000, 2520, history('BB_UPPER(Close, 20, 2)')],
  'ADX(High, Low, Close, 14)': [1000, 2520, history('ADX(High, Low, Close, 14)')],
  'rsi from quantframe/arrays': [
    10,
    10_000,
    (series, days) => {
      const { Close } = market(series, days);
      return () => rsi(Close, 14);
    },
  ],
  'DataFrame windows': [
    400,
    2520,
    (series, days) => {
      const { id, date, Close } = market(series, days);
      const frame = DataFrame.from({ id, date, Close })
        .withColumn('rsi', expr('RSI(Close, 14)').over(Window.partitionBy('id').orderBy('date')))
        .withColumn('value', ntile(10).over(Window.partitionBy('date').orderBy(desc('rsi'))));
      return () => frame.collect();
    },
  ],
  // The floor under every large result. Node's allocator reuses freed memory, where Chromium's asks for new pages.
  'filling new arrays, without quantframe': [
    40,
    2 ** 16,
    (count, length) => () => Array.from({ length: count }, (_, i) => new Float64Array(length).fill(i)).at(-1),
  ],
};

/** The mean time of `work` over at least 20 ms, since a page's clock ticks only every 0.1 ms. */
async function sample(work) {
  const start = performance.now();
  let calls = 0;
  do await work();
  while (++calls && performance.now() - start < 20);
  return (performance.now() - start) / calls;
}

/** Times a job's first call and its warm ones, in milliseconds, and gives values from all over its result. */
export async function measure(name, quick) {
  const [series, days, prepare] = JOBS[name];
  const work = await prepare(quick ? 10 : series, days);
  globalThis.gc();
  const start = performance.now();
  const result = await work();
  const first = performance.now() - start;

  const times = [];
  for (const end = performance.now() + (quick ? 0 : 250); times.length < (quick ? 1 : 5) || performance.now() < end; )
    times.push(await sample(work));

  const cells = result.column?.('value').toArray() ?? result;
  const values = Array.from({ length: CHECKED }, (_, i) => cells[Math.floor((i * (cells.length - 1)) / CHECKED)]);
  return { first, warm: times.slice(times.length >> 1), values };
}
