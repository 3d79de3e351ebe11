// The forecast of generated sales, and its backtest.
import { expose } from 'comlink';
import { DataFrame, type ForecastOptions, forecast, toUplot } from 'quantframe';
import { generateSales } from './sales';

const sales = DataFrame.from(generateSales());
/** The edges of the wide band and of the narrow one, and the mean. */
const LINES = ['q95', 'q5', 'q75', 'q25', 'mean'];

/** One row of the table `items`. */
export interface Item {
  readonly id: string;
  readonly model: string;
  readonly distribution: string;
  readonly leadMean: number;
  readonly stock: number;
  readonly shortage: number;
}

/** One row of the table `scores`. */
export interface Score {
  readonly measure: string;
  readonly of: string;
  readonly target: number | null;
  readonly value: number;
  readonly count: number;
}

/** Forecasts every item. Each has `lines` over its tested days and then its future ones, which lack the last: the sales. */
async function outlook(options: Partial<ForecastOptions>) {
  const start = performance.now();
  const keys = { id: 'item', time: 'date', demand: 'sold' };
  const result = await forecast(sales, { ...keys, ...options, quantiles: [0.05, 0.25, 0.75, 0.95] });
  const ms = performance.now() - start;
  const items = (result.items.toRows() as unknown as Item[]).map((item) => {
    const future = toUplot(result.forecasts, item.id, LINES);
    const tested = toUplot(result.backtest, item.id, [...LINES, 'actual']);
    return { ...item, lines: tested.map((line, i) => [...line, ...(future[i] ?? future[0].map(() => null))]) };
  });
  return { items, scores: result.scores.toRows() as unknown as Score[], ms };
}

let running = new AbortController();

/** Forecasts in place of any run that is under way, which then gives nothing. */
async function run(options: Partial<ForecastOptions>) {
  running.abort();
  const { signal } = (running = new AbortController());
  try {
    return await outlook({ ...options, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** What the page can ask of the worker. */
export type Run = typeof run;

expose(run);
