import type { Chunk } from '../../data/chunk.js';
import type { Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { type Panel, startsOf, total } from '../../runtime/panel/panel.js';
import type { Job } from '../../runtime/tasks/job.js';
import type { Action } from '../action.js';
import { FIT_TASK, type FitTask } from './fit-task.js';
import { layOut, type PeriodColumn, periodColumn, spanOf, type Tally } from './histories.js';
import { familiesOf, type ModelName } from './models.js';
import { NOTES, type Note } from './notes.js';
import { emptyOutlooks, isStale, keepOutlook, type Outlooks, originsOf, type Request } from './outlook.js';
import { periodsOf } from './periods.js';

/** The checked options that bear on means and variances. */
export interface ItemOptions extends Omit<Request, 'periods'> {
  /** The columns of demand and of point forecasts. */
  readonly demand?: string;
  readonly forecast?: string;
  readonly horizon?: number;
  readonly every?: string;
  readonly season?: number;
  readonly absent?: 'zero' | 'unknown';
  readonly models?: readonly ModelName[];
}

/** Every item's forecasts. */
export interface ItemForecasts {
  readonly request: Request;
  readonly horizon: number;
  /** The times of the periods, and the first of them that is in the future. */
  readonly times: Chunk;
  readonly origin: number;
  /** One for each id partition. */
  readonly outlooks: readonly Outlooks[];
  /** The names of the models, by the outlooks' numbers for them. */
  readonly models: readonly string[];
  /** For each item, what a planner should know of its history, or why it has no forecast. */
  readonly notes: readonly (Note | null)[];
}

/** The most periods that a forecast covers. */
export const MOST_HORIZON = 10_000;
/** Sums of demand over a lead time must stay counts that a double can hold. */
const MOST_DEMAND = 1e11;
/** With more of its rows absent than this, it matters too much whether they were zeros. */
const FEW_ABSENT = 0.05;
/** Fewer values than this give only a rough dispersion. */
const SHORT = 20;
/** Fewer rows than this are not worth sending to workers. */
const WORTH_SENDING = 200_000;

/** An id partition's demand, each item's from its first value up to the origin. */
interface Histories {
  readonly values: Float64Array;
  readonly starts: Int32Array;
  readonly notes: (Note | null)[];
}

/** Why a history cannot be forecast from, if it cannot. `mayOmitZeros` says that an absent row could be either. */
function refusalOf(history: Float64Array, tally: Tally, mayOmitZeros: boolean, request: Request): Note | undefined {
  if (history.length === 0) return 'no history';
  if (tally.most > MOST_DEMAND) return 'too large';
  if (mayOmitZeros && tally.rows < (1 - FEW_ABSENT) * history.length) return 'absent rows';
  return isStale(history, request) ? 'stale' : undefined;
}

function remarkOf(
  history: Float64Array,
  { rows, missing, least, most }: Tally,
  absent: ItemOptions['absent'],
): Note | null {
  const values = (absent === 'zero' ? history.length : rows) - missing;
  if (least < 0) return 'negative demand';
  if (most === 0) return 'all zero';
  return values < history.length ? 'gaps' : values < SHORT ? 'short' : null;
}

/** The period after the last that has a value in these columns, or 0. */
function endOf(columns: readonly PeriodColumn[]): number {
  let end = 0;
  for (const column of columns) {
    for (const item of column.part.starts.keys()) end = Math.max(end, (spanOf(column, item)?.[1] ?? -1) + 1);
  }
  return end;
}

function lengthsOf(column: PeriodColumn, origin: number): Int32Array {
  return column.part.starts.map((_, item) => origin - (spanOf(column, item)?.[0] ?? origin));
}

/** What all items share. */
interface Setting extends Pick<ItemOptions, 'absent'> {
  readonly origin: number;
  readonly mayOmitZeros: boolean;
  readonly request: Request;
}

/** Lays out each item's demand. That of an item which is refused is left unknown. */
function historiesOf(column: PeriodColumn, { origin, absent, mayOmitZeros, request }: Setting): Histories {
  const lengths = lengthsOf(column, origin);
  const values = new Float64Array(total(lengths));
  const starts = startsOf(Int32Array.from([...lengths, 0]));
  const notes = Array.from(lengths, (length, item) => {
    const history = values.subarray(starts[item], starts[item + 1]);
    if (absent !== 'zero') history.fill(Number.NaN);
    const tally = layOut(column, item, origin - length, history);
    const refusal = refusalOf(history, tally, mayOmitZeros, request);
    if (refusal) history.fill(Number.NaN);
    return refusal ?? remarkOf(history, tally, absent);
  });
  return { values, starts, notes };
}

/** The outlooks of point forecasts that came with the table. */
function* givenOutlooks(
  given: PeriodColumn,
  { values, starts }: Histories,
  { origin, request }: Setting,
): Work<Outlooks> {
  const outlooks = emptyOutlooks(starts.length - 1, request);
  for (let item = 0; item + 1 < starts.length; item++) {
    const demand = values.subarray(starts[item], starts[item + 1]);
    const forecasts = new Float64Array(demand.length + request.periods).fill(Number.NaN);
    layOut(given, item, origin - demand.length, forecasts);
    for (const from of originsOf(item, demand, request)) keepOutlook(outlooks, request, from, forecasts);
    yield;
  }
  return outlooks;
}

/** An item's note, once it is known how its forecast came out. */
function finalNote(note: Note | null, { dispersion, leadMean }: Outlooks, index: number): Note | null {
  if (Number.isNaN(dispersion[index])) return note && NOTES[note].refuses ? note : 'too short';
  if (Number.isNaN(leadMean[index])) return 'missing forecasts';
  return note && NOTES[note].refuses ? null : note;
}

/** Finds the mean and the variance of each item's demand, from the present and from the origins of the backtests. */
export async function forecastItems(panel: Panel, options: ItemOptions, action: Action): Promise<ItemForecasts> {
  const { every, absent, leadTime, backtests, dispersion } = options;
  const parts = panel.idPartitions.map(({ parts: [part] }) => part);
  const periods = periodsOf(panel.time.type, parts[0].segment.calendar, { every, skipsClosed: absent !== 'zero' });
  const columnsOf = (name?: string): PeriodColumn[] => parts.map((part) => periodColumn(part, name, periods.indexes));
  const demand = columnsOf(options.demand);
  const given = options.forecast === undefined ? undefined : columnsOf(options.forecast);
  const origin = endOf(demand);
  const horizon = options.horizon ?? (given ? Math.min(endOf(given) - origin, MOST_HORIZON) : leadTime);
  if (horizon < 1) {
    throw new QuantframeError('BAD_COLUMN', `${options.forecast} has no forecast after the last period with demand.`);
  }
  const request = { periods: Math.max(horizon, leadTime), leadTime, backtests, dispersion };
  const items = total(parts.map(({ counts }) => counts.length));
  const rows = total(demand.map((column) => total(lengthsOf(column, origin))));
  const results = items * (backtests + 1) * request.periods;
  action.memory.check('The forecast', { rows: Math.max(rows, results), bytes: 8 * rows + 128 * results });

  // A table of sales often has no row where nothing was sold. One that has a zero in it is not of that kind.
  const mayOmitZeros = absent === undefined && !demand.some(({ values }) => values.includes(0));
  const setting = { origin, absent, mayOmitZeros, request };
  const families = given ? [] : familiesOf(options.season ?? periods.season, options.models);
  const runner = action.runner(rows >= WORTH_SENDING);
  action.total = parts.length;
  const { outlooks, notes } = await runner.retrying(async () => {
    const histories: Histories[] = [];
    for (const column of demand) {
      await action.pause();
      histories.push(historiesOf(column, setting));
    }
    const notes = histories.map(({ notes }) => notes);
    if (given) {
      const outlooks: Outlooks[] = [];
      for (const [i, column] of given.entries())
        outlooks.push(await action.run(givenOutlooks(column, histories[i], setting)));
      return { outlooks, notes };
    }
    const jobs = histories.map(
      ({ values, starts }): Job<FitTask, Outlooks> => ({
        kind: FIT_TASK,
        task: { starts, families, request },
        buffers: [{ length: values.length, values }],
      }),
    );
    await runner.run(jobs, action.signal, () => action.advance());
    return { outlooks: jobs.map(({ result }) => result as Outlooks), notes };
  });
  action.advance(Infinity);
  return {
    request,
    horizon,
    times: periods.times(origin + horizon),
    origin,
    outlooks,
    models: families.flatMap(({ candidates }) => candidates.map(({ name }) => name)),
    notes: notes.flatMap((own, i) =>
      own.map((note, item) => finalNote(note, outlooks[i], item * (backtests + 1) + backtests)),
    ),
  };
}
