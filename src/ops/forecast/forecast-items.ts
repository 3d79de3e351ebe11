import type { Chunk } from '../../data/chunk.js';
import type { Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { type Panel, total } from '../../runtime/panel/panel.js';
import type { Action } from '../action.js';
import { fitJob } from './fit-task.js';
import { historiesOf, layOut, lengthsOf, type PeriodColumn, periodColumn, type Setting, spanOf } from './histories.js';
import { familiesOf, type ModelName } from './models.js';
import { NOTES, type Note } from './notes.js';
import { emptyOutlooks, keepOutlook, type NotedOutlooks, type Outlooks, originsOf, type Request } from './outlook.js';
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
/** Fewer rows than this are not worth sending to workers. */
const WORTH_SENDING = 200_000;

/** The period after the last that has a value in these columns, or 0. */
function endOf(columns: readonly PeriodColumn[]): number {
  let end = 0;
  for (const column of columns) {
    for (const item of column.starts.keys()) end = Math.max(end, (spanOf(column, item)?.[1] ?? -1) + 1);
  }
  return end;
}

/** The outlooks of point forecasts that came with the table. */
function* givenOutlooks(given: PeriodColumn, column: PeriodColumn, setting: Setting): Work<NotedOutlooks> {
  const { origin, request } = setting;
  const outlooks = emptyOutlooks(column.starts.length, request);
  const notes: (Note | null)[] = [];
  for (const histories of historiesOf(column, setting)) {
    for (const { item, demand, note } of histories) {
      const forecasts = new Float64Array(demand.length + request.periods).fill(Number.NaN);
      layOut(given, item, origin - demand.length, forecasts);
      for (const from of originsOf(item, demand, request)) keepOutlook(outlooks, request, from, forecasts);
      notes.push(note);
      yield;
    }
  }
  return { outlooks, notes };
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
  const found = await runner.retrying(async () => {
    if (given) {
      const found: NotedOutlooks[] = [];
      for (const [i, column] of given.entries())
        found.push(await action.run(givenOutlooks(column, demand[i], setting)));
      return found;
    }
    const jobs = demand.map((column) => fitJob(column, families, setting));
    await runner.run(jobs, action.signal, () => action.advance());
    return jobs.map(({ result }) => result as NotedOutlooks);
  });
  action.advance(Infinity);
  return {
    request,
    horizon,
    times: periods.times(origin + horizon),
    origin,
    outlooks: found.map(({ outlooks }) => outlooks),
    models: families.flatMap(({ candidates }) => candidates.map(({ name }) => name)),
    notes: found.flatMap(({ outlooks, notes }) =>
      notes.map((note, item) => finalNote(note, outlooks, item * (backtests + 1) + backtests)),
    ),
  };
}
