// Ticks become bars of three lengths, and the chart follows subscriptions to them.
import { expose } from 'comlink';
import { type Delivery, Engine, first, last, max, min, sum, type Table, toUplot } from 'quantframe';
import { functionHelp, problemOf } from '../editor/from-engine';
import type { Problem } from '../editor/types';
import { linesOf } from './lines';
import { PAST_STEPS, tickSource } from './ticks';

/** The most bars that a chart draws. */
const MOST_BARS = 160;
const COLUMNS = ['Open', 'High', 'Low', 'Close', 'Volume'];

/** One id's bars of one length. */
export interface Subject {
  readonly id: string;
  readonly frame: string;
}

const engine = new Engine();
const functions = functionHelp();
const nextTicks = tickSource();

async function makeBars() {
  const keep = '3d';
  const tick = { id: 'string', time: 'timestamp', price: 'float', size: 'float' } as const;
  const m1 = await engine.frames.resample('m1', tick, {
    id: 'id',
    time: 'time',
    every: '1m',
    keep,
    columns: { Open: first('price'), High: max('price'), Low: min('price'), Close: last('price'), Volume: sum('size') },
  });
  const columns = {
    Open: first('Open'),
    High: max('High'),
    Low: min('Low'),
    Close: last('Close'),
    Volume: sum('Volume'),
  };
  await engine.frames.resample('m5', 'm1', { every: '5m', keep, columns });
  await engine.frames.resample('m15', 'm1', { every: '15m', keep, columns });
  await m1.append(nextTicks(PAST_STEPS));
  return m1;
}
const minuteBars = makeBars();

/** The lines of an editor's text, with their values on the newest bars by time. If it has a mistake there are none. */
interface Pane {
  names: string[];
  readonly rows: Map<number, (number | null)[]>;
  problem?: Problem;
}

/** A pane that a subscription keeps current. */
async function follow(text: string, { id, frame }: Subject, signal: AbortSignal): Promise<Pane> {
  const pane: Pane = { names: [], rows: new Map() };
  const { rows } = pane;
  const draw = (table: Table, { reset }: Delivery): void => {
    if (reset) rows.clear();
    const [times, ...columns] = toUplot(table.slice(Math.max(table.numRows - MOST_BARS, 0), table.numRows), id);
    for (const [row, time] of times.entries()) {
      const values = columns.map((column) => column[row]);
      rows.set(time, values);
    }
    for (const time of rows.keys()) if (rows.size > MOST_BARS) rows.delete(time);
  };
  const onError = (error: unknown) => Object.assign(pane, { names: [], problem: problemOf(text, error) });
  try {
    const lines = linesOf(text, functions);
    const formulas = Object.fromEntries(lines.map(([, formula], i) => [`line ${i + 1}`, formula]));
    const listener = (table: Table, delivery: Delivery): void => {
      draw(table, delivery);
      // A sweep of periods gives several columns, such as line 1_5 and line 1_10.
      pane.names = table.columnNames.slice(2).map((name) => name.replace(/\w+ (\d+)/, (_, n) => lines[n - 1][0]));
    };
    const options = { history: true, ids: [id], frame, signal, onError };
    if (lines.length > 0) await engine.subscribe(formulas, listener, options);
  } catch (error) {
    onError(error);
  }
  return pane;
}

let following = new AbortController();
let shown: { subject: Subject; panes: Pane[]; ms: number } | undefined;

/** All that the page draws: the bars, and the lines over them and below them. */
function chart() {
  if (!shown) return undefined;
  const time = [...shown.panes[0].rows.keys()];
  const [bars, over, below] = shown.panes.map(({ names, rows, problem }) => ({
    names,
    problem,
    columns: names.map((_, i) => time.map((at) => rows.get(at)?.[i] ?? null)),
  }));
  return { ...shown.subject, time, bars, over, below, ms: shown.ms };
}

const session = {
  vocabulary: () => ({ functions, columns: COLUMNS }),

  /** Follows other bars or formulas, in place of the last. */
  async show(subject: Subject, over: string, below: string) {
    following.abort();
    const { signal } = (following = new AbortController());
    await minuteBars;
    const start = performance.now();
    const panes = await Promise.all([COLUMNS.join(';'), over, below].map((text) => follow(text, subject, signal)));
    if (!signal.aborted) shown = { subject, panes, ms: performance.now() - start };
    return chart();
  },

  /** Appends a trade of each id. Gives the chart, and the milliseconds until the subscriptions had it. */
  async tick() {
    const [bars, ticks] = [await minuteBars, nextTicks(1)];
    const start = performance.now();
    await bars.append(ticks);
    return { ms: performance.now() - start, chart: chart() };
  },
};

/** What the page can ask of the worker. */
export type Session = typeof session;

/** What the page draws. */
export type Chart = NonNullable<ReturnType<typeof chart>>;

expose(session);
