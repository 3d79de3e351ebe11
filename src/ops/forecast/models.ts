import { FLOAT } from '../../data/data-type.js';
import { parse } from '../../expr/parse.js';
import { BUILT_INS } from '../../functions/built-ins.js';
import { expand } from '../../plan/expand.js';
import { nodesBeneath } from '../../plan/node.js';
import { compile } from '../../plan/program.js';
import type { Runnable } from '../../runtime/program/tile.js';
import type { ModelFamily } from './fit-task.js';
import type { Weights } from './uncertainty.js';

/** The forecasters that a forecast chooses among. */
export const MODEL_NAMES = ['SES', 'HOLT', 'HOLT_WINTERS', 'CROSTON', 'TSB'] as const;

/** One of them. */
export type ModelName = (typeof MODEL_NAMES)[number];

/** A forecaster with its weights chosen. */
interface Model {
  /** Its arguments after the series, as the public function takes them. */
  readonly args: readonly number[];
  /** Its forecast of the row after each row of `y`. */
  readonly formula: string;
  readonly weights: Partial<Weights>;
  /** How many things it learns from the data, each of which must earn its place. */
  readonly parameters: number;
}

const DAMPING = 0.98;
const COUNT = 'CUMSUM(ISFINITE(y))';

/** A weight that starts as that of a plain mean of `count` values, so that the first value does not linger. */
const settling = (weight: number, count = COUNT): string => `GREATEST(${weight}, 1 / ${count})`;

const ses = (alpha: number): Model => ({
  args: [alpha],
  formula: `_SES(y, ${alpha}, settles = 1)`,
  weights: { alpha },
  parameters: alpha > 0 ? 1 : 0,
});

const holt = (alpha: number, beta: number): Model => ({
  args: [alpha, beta, DAMPING],
  formula: `_HOLT(y, ${settling(alpha)}, ${beta}, ${DAMPING})`,
  weights: { alpha, beta, phi: DAMPING },
  parameters: 3,
});

const holtWinters = (season: number, alpha: number, beta: number, gamma: number): Model => ({
  args: [season, alpha, beta, gamma, DAMPING],
  // The mean stands in for it in the first season, so that all models are judged on the same rows.
  formula: `COALESCE(
    _HOLT_WINTERS(y, ${season}, ${alpha}, ${beta}, ${settling(gamma, `CEIL(${COUNT} / ${season})`)}, ${DAMPING}),
    ${ses(0).formula})`,
  weights: { alpha, beta, gamma, phi: DAMPING, season },
  parameters: 1 + Math.sign(alpha) + 2 * Math.sign(beta),
});

const croston = (alpha: number): Model => ({
  args: [alpha],
  formula: `${1 - alpha / 2} * _CROSTON(y, ${alpha})`,
  // It learns only in periods with demand, which are about half.
  weights: { alpha: alpha / 2 },
  parameters: 1,
});

const tsb = (alpha: number, beta: number): Model => ({
  args: [alpha, beta],
  formula: `_TSB(y, ${alpha}, ${beta}, settles = 1)`,
  weights: { alpha: beta },
  parameters: 2,
});

/** Each forecaster's grid of weights, and the histories that it is for. */
function gridsFor(season: number): Record<ModelName, Pick<ModelFamily, 'suits' | 'leastValues'> & { models: Model[] }> {
  const seasonal = [
    [0, 0, 0],
    [0.05, 0, 0.02],
    [0.15, 0, 0.05],
    [0.4, 0, 0.05],
    [0.1, 0, 0.25],
    [0.2, 0.1, 0.1],
  ];
  return {
    SES: { suits: 'all', leastValues: 0, models: [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8].map(ses) },
    HOLT: { suits: 'regular', leastValues: 10, models: [holt(0.1, 0.1), holt(0.3, 0.1), holt(0.6, 0.2)] },
    HOLT_WINTERS: {
      suits: 'all',
      leastValues: 2 * season,
      models: season > 1 ? seasonal.map(([alpha, beta, gamma]) => holtWinters(season, alpha, beta, gamma)) : [],
    },
    CROSTON: { suits: 'intermittent', leastValues: 0, models: [croston(0.1)] },
    TSB: { suits: 'intermittent', leastValues: 0, models: [tsb(0.1, 0.02), tsb(0.1, 0.1)] },
  };
}

function programOf(models: readonly Model[]): Runnable {
  const formulas = models.map(({ formula }, index) => [`${index}`, parse(formula)] as const);
  const { outputs } = expand(formulas, { functions: BUILT_INS, columns: new Map([['y', FLOAT]]) });
  const nodes = outputs.map(({ node }) => node);
  return compile(
    nodesBeneath(nodes).filter(({ kind }) => kind === 'column'),
    nodes,
  ) as Runnable;
}

/** The models to try, ready to run. Those that are asked for by name are tried on any kind of demand. */
export function familiesOf(season: number, names?: readonly ModelName[]): ModelFamily[] {
  const grids = gridsFor(season);
  const chosen = MODEL_NAMES.filter((name) => grids[name].models.length > 0 && (!names || names.includes(name)));
  return chosen.map((name) => {
    const { suits, leastValues, models } = grids[name];
    const candidates = models.map((model) => ({
      name: `${name}(${model.args.join(', ')})`,
      program: programOf([model]),
      weights: model.weights,
      parameters: model.parameters,
    }));
    return { suits: names ? 'all' : suits, leastValues, program: programOf(models), candidates };
  });
}
