// The screener's engine lives in this worker, so that generating, reading and saving never hold up the page either.
import { expose } from 'comlink';
import { functionHelp, problemOf } from '../../editor/from-engine';
import type { Problem } from '../../editor/types';
import type { MarketSize } from '../../market';
import { type Dataset, fileDataset, marketDataset, type ReadingOptions } from './dataset';
import { type Download, resultFile } from './download';
import { heatOf, sampleIds } from './heat';
import { type Query, runQuery } from './query';

/** The most rows of one series that a chart draws. */
const CHART_ROWS = 20_000;

let dataset: Dataset | undefined;
let shown: { query: Query; heatIds: string[] } | undefined;
let running = new AbortController();

function show(query: Query | undefined): void {
  shown?.query.close();
  shown = query && { query, heatIds: sampleIds(query.newest(), query.summary.kind) };
}

function replace(next: Dataset) {
  running.abort();
  show(undefined);
  dataset?.engine.close();
  dataset = next;
  return { columns: next.columns, reading: next.reading };
}

const session = {
  functions: functionHelp,

  openMarket: async (size: MarketSize) => replace(await marketDataset(size)),

  /** If the files cannot be read it throws, and the open dataset stays. */
  openFiles: async (files: File[], options: ReadingOptions) => replace(await fileDataset(files, options)),

  /** Runs a formula, in place of any that is still running. If it fails, the last good one stays on show. */
  async run(formula: string): Promise<Problem | undefined> {
    running.abort();
    const { signal } = (running = new AbortController());
    try {
      const query = dataset && (await runQuery(dataset, formula, signal));
      if (signal.aborted) query?.close();
      else show(query);
    } catch (error) {
      if (!signal.aborted) return problemOf(formula, error);
    }
  },

  tick: () => dataset?.tick?.(),

  /** All that the page draws. The chart is of `id` if the result has it, and otherwise of the highest value. */
  async view(wanted: string) {
    if (!shown) return undefined;
    const { query, heatIds } = shown;
    const newest = query.newest();
    const note = query.whyMissing(newest);
    const id = newest.id.includes(wanted) ? wanted : heatIds[0];
    const timelineOf = await query.timelines([id, ...heatIds]);
    const chart = { id, ...timelineOf(id, CHART_ROWS) };
    return { ...query.summary, newest, note, chart, heat: heatOf(heatIds, timelineOf, query.summary.kind) };
  },

  download: (what: Download) => dataset && shown && resultFile(dataset.engine, shown.query, what),
};

/** What the page can ask of the worker. */
export type Session = typeof session;

/** What the page draws. */
export type View = NonNullable<Awaited<ReturnType<Session['view']>>>;

expose(session);
