// The screener's engine lives in this worker, so that generating, reading and saving never hold up the page either.
import { expose } from 'comlink';
import { Engine, FormulaError, signatureOf } from 'quantframe';
import type { SeriesOptions } from 'quantframe/io';
import type { FunctionHelp, Problem } from '../../editor/types';
import type { MarketSize } from '../../market';
import { type Dataset, fileDataset, marketDataset } from './dataset';
import { type Download, resultFile } from './download';
import { heatOf, sampleRows } from './heat';
import { type Query, runQuery } from './query';

/** The most rows of one series that a chart draws. */
const CHART_ROWS = 20_000;

let dataset: Dataset | undefined;
let shown: { query: Query; heatRows: number[] } | undefined;
let running = new AbortController();

function show(query: Query | undefined): void {
  shown?.query.close();
  shown = query && { query, heatRows: sampleRows(query) };
}

function replace(next: Dataset) {
  running.abort();
  show(undefined);
  dataset?.engine.close();
  dataset = next;
  return { columns: next.columns, priceFrom: next.priceFrom };
}

const session = {
  functions: (): FunctionHelp[] =>
    new Engine().functions.list().map((declaration) => ({
      name: declaration.name,
      description: declaration.description,
      signature: signatureOf(declaration),
      outputs: declaration.outputs,
    })),

  openMarket: async (size: MarketSize) => replace(await marketDataset(size)),

  /** If the files cannot be read it throws, and the open dataset stays. */
  openFiles: async (files: File[], options: SeriesOptions) => replace(await fileDataset(files, options)),

  /** Runs a formula, in place of any that is still running. If it fails, the last good one stays on show. */
  async run(formula: string): Promise<Problem | undefined> {
    running.abort();
    const { signal } = (running = new AbortController());
    try {
      const query = dataset && (await runQuery(dataset, formula, signal));
      if (signal.aborted) query?.close();
      else show(query);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof FormulaError) return { formula, message: error.problem, span: error.span };
      return { formula, message: (error as Error).message };
    }
  },

  tick: () => dataset?.tick?.(),

  /** All that the page draws. The chart is of `id` if the result has it, and otherwise of the highest value. */
  view(id: string | undefined) {
    if (!shown) return undefined;
    const { query, heatRows } = shown;
    const newest = query.newest();
    const found = newest.id.indexOf(id as string);
    const row = found >= 0 ? found : (heatRows[0] ?? 0);
    const chart = { id: newest.id[row], ...query.timeline(row, CHART_ROWS) };
    return { ...query.summary, newest, chart, heat: heatOf(query, heatRows) };
  },

  download: (what: Download) => dataset && shown && resultFile(dataset.engine, shown.query.formula, what),
};

/** What the page can ask of the worker. */
export type Session = typeof session;

/** What the page draws. */
export type View = NonNullable<ReturnType<Session['view']>>;

expose(session);
