import { col, DECILE, Expr, expr, ROC, type Table } from 'quantframe';
import type { Dataset } from './dataset';
import { extend, numbersOf, splitById, type Timeline, timelineOf } from './timelines';

/** Each id's newest values. */
export interface Newest extends Timeline {
  readonly id: string[];
  readonly change: number[];
}

/** A formula's value and its decile. A formula that is itself a DECILE already has both. */
export function valueAndDecile(formula: string): { value: Expr; decile: Expr } {
  const whole = expr(formula);
  const { node } = whole;
  const ranked = node.kind === 'call' && node.name.toUpperCase() === 'DECILE' && node.args[0];
  return ranked
    ? { value: new Expr(ranked), decile: whole }
    : { value: whole, decile: DECILE(whole, { ties: 'together' }) };
}

/** One formula over one dataset: its whole history, computed once, and its newest values, kept current. */
export async function runQuery({ engine, tick }: Dataset, formula: string, signal: AbortSignal) {
  const formulas = { ...valueAndDecile(formula), price: col('Price') };
  const screen = { ...formulas, change: ROC(col('Price'), 1) };
  let newest: Newest;
  /** The last values of each day that has ticked since the history was computed. */
  const days = new Map<number, Newest>();
  const receive = (table: Table): void => {
    const id = table.column('id').toValues().map(String);
    newest = { ...timelineOf(table), id, change: numbersOf(table.column('change')) };
    if (tick) days.set(newest.time[0], newest);
  };

  const started = performance.now();
  const live = tick ? await engine.subscribe(screen, receive) : receive(await engine.latest(screen, { signal }));
  const close = () => live?.close();
  try {
    const subscribed = performance.now();
    const history: Table = await engine.history(formulas, { signal });
    const times = { newest: subscribed - started, history: performance.now() - subscribed };
    const parts = splitById(history);

    /** The last `rows` rows of the id in a row of the newest values. */
    const timeline = (row: number, rows: number): Timeline => {
      const [start, end] = parts.get(newest.id[row]) ?? [0, 0];
      const result = timelineOf(history.slice(Math.max(start, end - rows), end));
      for (const day of days.values()) extend(result, day, row);
      return result;
    };
    const dated = history.column('time').get(0) instanceof Date;
    const summary = { label: String(formulas.value), rows: history.numRows, dated, times };
    return { formula, summary, newest: () => newest, timeline, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** A formula that has run. */
export type Query = Awaited<ReturnType<typeof runQuery>>;
