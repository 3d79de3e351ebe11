import { col, DECILE, type Engine, Expr, expr, ROC, type Table } from 'quantframe';
import type { Dataset } from './dataset';
import { explainMissing } from './missing-values';
import { isNumeric, numbersOf, splitById, type Timeline, textsOf, timelineOf } from './timelines';

/** What a formula gives. Dates and times count as text. */
export type Kind = 'number' | 'condition' | 'text';

/** Each id's newest values. */
export interface Newest extends Timeline {
  readonly id: string[];
  readonly change: number[];
  /** The values, if they are text. */
  readonly text: (string | null)[];
}

/** What is shown and saved of a formula. Only numbers have deciles. */
export type Results = { value: Expr } | { value: Expr; decile: Expr };

/** How many formulas have run. Views of one run have the same ids in the same rows. */
let runs = 0;

/** It runs the formula alone, so that a mistake is reported in the visitor's own words. */
async function kindOf(engine: Engine, formula: Expr, signal: AbortSignal): Promise<Kind> {
  const [, , { type }, ...others] = (await engine.latest(formula, { signal })).schema;
  if (others.length > 0) throw new Error('A list of periods gives a column for each, and the screener shows one.');
  return type.kind === 'boolean' ? 'condition' : isNumeric(type) ? 'number' : 'text';
}

/** A formula that is itself a DECILE already has both a value and a decile. */
function resultsOf(whole: Expr, kind: Kind): Results {
  const { node } = whole;
  const ranked = node.kind === 'call' && node.name.toUpperCase() === 'DECILE' && node.args[0];
  if (ranked) return { value: new Expr(ranked), decile: whole };
  return kind === 'number' ? { value: whole, decile: DECILE(whole, { ties: 'together' }) } : { value: whole };
}

/** One formula over one dataset: its history, and its newest values, kept current. */
export async function runQuery({ engine, tick }: Dataset, formula: string, signal: AbortSignal) {
  const whole = expr(formula);
  const kind = await kindOf(engine, whole, signal);
  const results = resultsOf(whole, kind);
  const formulas = { ...results, price: col('Price') };
  const screen = { ...formulas, change: ROC(col('Price'), 1) };
  let newest: Newest;
  const receive = (table: Table): void => {
    const id = table.column('id').toValues().map(String);
    const text = kind === 'text' ? textsOf(table.column('value')) : [];
    newest = { ...timelineOf(table), id, text, change: numbersOf(table.column('change')) };
  };

  const started = performance.now();
  const live = tick ? await engine.subscribe(screen, receive) : receive(await engine.latest(screen, { signal }));
  const close = () => live?.close();
  try {
    const [subscribed, epoch] = [performance.now(), engine.epoch];
    const history: Table = await engine.history(formulas, { signal });
    const times = { newest: subscribed - started, history: performance.now() - subscribed };

    /** Gives the last rows of each of some ids. A tick can change earlier values too, as with LEAD, so they are asked for again. */
    const timelines = async (ids: string[]) => {
      const table: Table = engine.epoch === epoch ? history : await engine.history(formulas, { ids });
      const parts = splitById(table);
      return (id: string, rows: number): Timeline => {
        const [start, end] = parts.get(id) ?? [0, 0];
        return timelineOf(table.slice(Math.max(start, end - rows), end));
      };
    };
    const whyMissing = explainMissing(await engine.explain(results.value), history);
    const dated = history.column('time').get(0) instanceof Date;
    const summary = { run: ++runs, formula, kind, label: String(results.value), rows: history.numRows, dated, times };
    return { results, summary, newest: () => newest, whyMissing, timelines, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** A formula that has run. */
export type Query = Awaited<ReturnType<typeof runQuery>>;
