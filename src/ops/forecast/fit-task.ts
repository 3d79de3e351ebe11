import type { Work } from '../../data/work.js';
import { runProgram, TILE_ROWS } from '../../runtime/program/run-program.js';
import { copyDoubles, type Ports, type Runnable, type Tile } from '../../runtime/program/tile.js';
import type { TaskBuffer, TaskKind } from '../../runtime/tasks/job.js';
import type { Runtime } from '../../wasm/runtime.js';
import {
  emptyOutlooks,
  type ForecastOrigin,
  isStale,
  keepOutlook,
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

/** A forecaster's candidates, with one program that gives the forecasts of them all. */
export interface ModelFamily {
  readonly suits: 'all' | 'regular' | 'intermittent';
  readonly leastValues: number;
  readonly program: Runnable;
  readonly candidates: readonly Candidate[];
}

/** Chooses each item's model at each origin, and forecasts with it. Its one buffer has the items' demand in turn. */
export interface FitTask {
  readonly starts: Int32Array;
  readonly families: readonly ModelFamily[];
  readonly request: Request;
}

/** Demand is intermittent if it comes less than once in so many periods (Syntetos, Boylan and Croston). */
const INTERMITTENT = 1.32;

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
    {},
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
  const ports: Ports = {
    load: (_runtime, _index, register, tile) => place(runtime, histories, register, tile),
    store({ f64 }, _index, register, { first, from, starts }) {
      for (let i = 0; i + 1 < starts.length; i++) {
        const [series, rows] = [first + i, starts[i + 1] - starts[i]];
        if (rows === 0) continue;
        const forecasts =
          unfinished.get(series) ?? new Float64Array(histories[series].length + periods).fill(Number.NaN, 0, 1);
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
    {},
  );
}

function* run(
  runtime: Runtime,
  { starts, families, request }: FitTask,
  buffers: readonly TaskBuffer[],
): Work<Outlooks> {
  const demand = buffers[0].values as Float64Array;
  const items = Array.from({ length: starts.length - 1 }, (_, item) =>
    choicesOf(originsOf(item, demand.subarray(starts[item], starts[item + 1]), request)),
  );
  for (const family of families) yield* compete(runtime, family, items);

  const outlooks = emptyOutlooks(items.length, request);
  const choices = items.flat().filter(({ past }) => !isStale(past, request));
  for (const [model, candidate] of families.flatMap(({ candidates }) => candidates).entries()) {
    const won = choices.filter(({ best }) => best === candidate);
    yield* forecastWith(runtime, candidate.program, won, request.periods, (choice, forecasts) => {
      outlooks.model[choice.index] = model;
      keepOutlook(outlooks, request, choice, forecasts, candidate.weights);
    });
  }
  return outlooks;
}

/** Fits and runs the forecasters. */
export const FIT_TASK: TaskKind<FitTask, Outlooks> = {
  name: 'fit',
  run,
  longestSteps: ({ families }) => TILE_ROWS * Math.max(0, ...families.map(({ program }) => program.weight)),
};
