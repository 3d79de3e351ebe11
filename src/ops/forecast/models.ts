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
  /** The public function, with its arguments after the series. */
  readonly name: string;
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
  name: `SES(${alpha})`,
  formula: `_SES(y, ${alpha}, settles = 1)`,
  weights: { alpha },
  parameters: alpha > 0 ? 1 : 0,
});

const holt = (alpha: number, beta: number): Model => ({
  name: `HOLT(${alpha}, ${beta}, ${DAMPING})`,
  formula: `_HOLT(y, ${settling(alpha)}, ${beta}, ${DAMPING})`,
  weights: { alpha, beta, phi: DAMPING },
  parameters: 3,
});

const holtWinters = (season: number, alpha: number, beta: number, gamma: number): Model => ({
  name: `HOLT_WINTERS(${season}, ${alpha}, ${beta}, ${gamma}, ${DAMPING})`,
  // The mean stands in for it in the first season, so that all models are judged on the same rows.
  formula: `COALESCE(
    _HOLT_WINTERS(y, ${season}, ${alpha}, ${beta}, ${settling(gamma, `CEIL(${COUNT} / ${season})`)}, ${DAMPING}),
    ${ses(0).formula})`,
  weights: { alpha, beta, gamma, phi: DAMPING, season },
  parameters: 1 + Math.sign(alpha) + 2 * Math.sign(beta),
});

const croston = (alpha: number): Model => ({
  name: `CROSTON(${alpha})`,
  formula: `${1 - alpha / 2} * _CROSTON(y, ${alpha})`,
  // It learns only in periods with demand, which are about half.
  weights: { alpha: alpha / 2 },
  parameters: 1,
});

const tsb = (alpha: number, beta: number): Model => ({
  name: `TSB(${alpha}, ${beta})`,
  formula: `_TSB(y, ${alpha}, ${beta}, settles = 1)`,
  weights: { alpha: beta },
  parameters: 2,
});

/** Some models, and the histories that they are for. */
type Grid = Pick<ModelFamily, 'suits' | 'leastValues'> & { readonly models: readonly Model[] };

/** Each forecaster's grid of weights. */
function gridsFor(season: number): Record<ModelName, Grid> {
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

function programOf(models: readonly Pick<Model, 'formula'>[]): Runnable {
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
  const families = new Map<string, Grid>();
  for (const name of MODEL_NAMES.filter((name) => grids[name].models.length > 0 && (!names || names.includes(name)))) {
    const { leastValues, models, suits } = { ...grids[name], ...(names && { suits: 'all' as const }) };
    const key = `${suits} ${leastValues}`;
    families.set(key, { suits, leastValues, models: [...(families.get(key)?.models ?? []), ...models] });
  }
  return Array.from(families.values(), ({ models, ...histories }) => ({
    ...histories,
    program: programOf(models),
    candidates: models.map(({ formula, ...model }) => ({ ...model, program: programOf([{ formula }]) })),
  }));
}
