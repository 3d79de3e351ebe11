import type { Work } from '../../data/work.js';
import { runProgram, TILE_ROWS } from '../../runtime/program/run-program.js';
import { copyDoubles, type Ports, type Runnable, type Tile } from '../../runtime/program/tile.js';
import type { Job, TaskBuffer, TaskKind } from '../../runtime/tasks/job.js';
import type { Runtime } from '../../wasm/runtime.js';
import { historiesOf, type PeriodColumn, type Setting } from './histories.js';
import type { Note } from './notes.js';
import {
  emptyOutlooks,
  type ForecastOrigin,
  isStale,
  keepOutlook,
  type NotedOutlooks,
  type Outlooks,
  originsOf,
  type Request,
} from './outlook.js';
import type { Weights } from './uncertainty.js';

/** A forecaster with one choice of weights. Its program gives, on each row of demand, the forecast of the next. */
export interface Candidate {
  readonly name: string;
  readonly program: Runnable;
  readonly weights: Partial<Weights>;
  readonly parameters: number;
}

/** The candidates that suit the same histories, with one program that gives the forecasts of them all. */
export interface ModelFamily {
  readonly suits: 'all' | 'regular' | 'intermittent';
  readonly leastValues: number;
  readonly program: Runnable;
  readonly candidates: readonly Candidate[];
}

/** Chooses each item's model at each origin, and forecasts with it. Its buffers are the rest of the column of demand. */
interface FitTask {
  readonly column: Omit<PeriodColumn, 'values' | 'timeIndexes'>;
  readonly families: readonly ModelFamily[];
  readonly setting: Setting;
}

/** Demand is intermittent if it comes less than once in so many periods (Syntetos, Boylan and Croston). */
const INTERMITTENT = 1.32;

/** A family's program has many registers, which should stay in cache together. */
const TILES = { tileRows: TILE_ROWS / 2 };

/** An origin, with the best candidate so far. */
interface Choice extends ForecastOrigin {
  readonly values: number;
  readonly isIntermittent: boolean;
  best?: Candidate;
  score: number;
}

function choicesOf(origins: readonly ForecastOrigin[]): Choice[] {
  let values = 0;
  let demands = 0;
  let row = 0;
  return origins.map((origin) => {
    const counted = countValues(origin.past, row);
    values += counted.values;
    demands += counted.demands;
    row = origin.past.length;
    return { ...origin, values, isIntermittent: values > INTERMITTENT * demands, score: Infinity };
  });
}

function countValues(demand: Float64Array, first: number): { values: number; demands: number } {
  let values = 0;
  let demands = 0;
  for (let row = first; row < demand.length; row++) {
    values += +(demand[row] >= 0);
    demands += +(demand[row] > 0);
  }
  return { values, demands };
}

function isFor({ suits, leastValues }: ModelFamily, { values, isIntermittent }: Choice): boolean {
  return values >= leastValues && (suits === 'all' || isIntermittent === (suits === 'intermittent'));
}

/** Writes a tile's rows of some histories at an address, each from `ahead` rows later. Past its end a history is missing. */
function place({ f64 }: Runtime, histories: readonly Float64Array[], address: number, tile: Tile, ahead = 0): void {
  const { first, from, starts } = tile;
  for (let i = 0; i + 1 < starts.length; i++) {
    const history = histories[first + i];
    const [start, end] = [address / 8 + starts[i], address / 8 + starts[i + 1]];
    const known = Math.max(0, Math.min(history.length - from - ahead, end - start));
    copyDoubles(history.subarray(from + ahead, from + ahead + known), 0, f64, start, known);
    f64.fill(Number.NaN, start + known, end);
  }
}

/** Lets a family's candidates compete for each choice. One run serves all of an item's origins: none sees later rows. */
function* compete(runtime: Runtime, family: ModelFamily, all: readonly (readonly Choice[])[]): Work<void> {
  const items = all.filter((choices) => choices.some((choice) => isFor(family, choice)));
  const histories = items.map((choices) => choices[choices.length - 1].past);
  const origins = Math.max(0, ...new Set(items.map(({ length }) => length)));
  // For each item and candidate, the squared errors from each origin back to the one before.
  const squares = new Float64Array(items.length * family.candidates.length * origins);
  const placeOf = (item: number, candidate: number): number => (item * family.candidates.length + candidate) * origins;
  const sumSquaredErrors = runtime.kernel('sumSquaredErrors');
  // The address of the demand that each of a tile's rows forecasts.
  let next = 0;
  const ports: Ports = {
    load(_runtime, _index, register, tile) {
      next = runtime.reserve(8 * tile.starts[tile.starts.length - 1]);
      place(runtime, histories, register, tile);
      place(runtime, histories, next, tile, 1);
    },
    store(_runtime, candidate, register, { first, from, starts }) {
      for (let i = 0; i + 1 < starts.length; i++) {
        const choices = items[first + i];
        for (let origin = 0, row = starts[i]; origin < choices.length; origin++) {
          const end = Math.min(starts[i] + choices[origin].past.length - 1 - from, starts[i + 1]);
          if (end <= row) continue;
          squares[placeOf(first + i, candidate) + origin] += sumSquaredErrors(
            next + 8 * row,
            register + 8 * row,
            end - row,
          );
          row = end;
        }
      }
    },
  };
  yield* runProgram(
    runtime,
    family.program,
    histories.map(({ length }) => length),
    ports,
    TILES,
  );
  for (const [item, choices] of items.entries()) {
    for (const [index, candidate] of family.candidates.entries()) {
      let sum = 0;
      for (const [origin, choice] of choices.entries()) {
        sum += squares[placeOf(item, index) + origin];
        // Akaike's criterion, as a factor on the squared error.
        const score = sum * Math.exp((2 * candidate.parameters) / choice.values);
        if (!(score < choice.score && isFor(family, choice))) continue;
        choice.best = candidate;
        choice.score = score;
      }
    }
  }
}

/**
 * Gives `keep` each origin's forecasts: of every past period, and of so many more. Through missing rows a forecaster runs
 * on its own forecasts, which gives those of the periods further ahead.
 */
function forecastWith(
  runtime: Runtime,
  program: Runnable,
  origins: readonly ForecastOrigin[],
  periods: number,
  keep: (origin: ForecastOrigin, forecasts: Float64Array) => void,
): Work<void> {
  const histories = origins.map(({ past }) => past);
  const unfinished = new Map<number, Float64Array>();
  const reused = new Float64Array(histories.reduce((most, { length }) => Math.max(most, length + periods), 0));
  const ports: Ports = {
    load: (_runtime, _index, register, tile) => place(runtime, histories, register, tile),
    store({ f64 }, _index, register, { first, from, starts }) {
      for (let i = 0; i + 1 < starts.length; i++) {
        const [series, rows] = [first + i, starts[i + 1] - starts[i]];
        if (rows === 0) continue;
        const length = histories[series].length + periods;
        const forecasts =
          unfinished.get(series) ?? (rows === length - 1 ? reused.subarray(0, length) : new Float64Array(length));
        forecasts[0] = Number.NaN;
        copyDoubles(f64, register / 8 + starts[i], forecasts, from + 1, rows);
        unfinished.set(series, forecasts);
        if (from + 1 + rows < forecasts.length) continue;
        unfinished.delete(series);
        keep(origins[series], forecasts);
      }
    },
  };
  return runProgram(
    runtime,
    program,
    histories.map(({ length }) => length + periods - 1),
    ports,
    TILES,
  );
}

/** Fills in the outlooks of some items. */
function* fit(
  runtime: Runtime,
  families: readonly ModelFamily[],
  request: Request,
  items: readonly (readonly Choice[])[],
  outlooks: Outlooks,
): Work<void> {
  for (const family of families) yield* compete(runtime, family, items);
  const choices = items.flat().filter(({ past }) => !isStale(past, request));
  for (const [model, candidate] of families.flatMap(({ candidates }) => candidates).entries()) {
    const won = choices.filter(({ best }) => best === candidate);
    yield* forecastWith(runtime, candidate.program, won, request.periods, (choice, forecasts) => {
      outlooks.model[choice.index] = model;
      keepOutlook(outlooks, request, choice, forecasts, candidate.weights);
    });
  }
}

function* run(
  runtime: Runtime,
  { column, families, setting }: FitTask,
  buffers: readonly TaskBuffer[],
): Work<NotedOutlooks> {
  const [values, timeIndexes] = buffers.map(({ values }) => values) as [Float64Array, Int32Array];
  const { request } = setting;
  const outlooks = emptyOutlooks(column.starts.length, request);
  const notes: (Note | null)[] = [];
  for (const histories of historiesOf({ ...column, values, timeIndexes }, setting)) {
    const items = histories.map(({ item, demand }) => choicesOf(originsOf(item, demand, request)));
    yield* fit(runtime, families, request, items, outlooks);
    for (const { note } of histories) notes.push(note);
    yield;
  }
  return { outlooks, notes };
}

/** Fits and runs the forecasters. */
export const FIT_TASK: TaskKind<FitTask, NotedOutlooks> = {
  name: 'fit',
  run,
  longestSteps: ({ families }) => TILE_ROWS * Math.max(0, ...families.map(({ program }) => program.weight)),
};

/** The job that forecasts the items of an id partition. */
export function fitJob(
  { values, timeIndexes, ...column }: PeriodColumn,
  families: readonly ModelFamily[],
  setting: Setting,
): Job<FitTask, NotedOutlooks> {
  const buffers = [values, timeIndexes].map((values) => ({ length: values.length, values, shared: true }));
  return { kind: FIT_TASK, task: { column, families, setting }, buffers };
}
