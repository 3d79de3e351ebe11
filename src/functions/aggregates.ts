import type { Constants, Summary } from '../expr/column-bodies.js';
import type { Declaration, Parameter } from '../expr/declaration.js';
import { bounded, cells, IGNORE_NULLS, series } from './parameters.js';

const NUMBER = series('x');
const PAIR = series('x', 'y');
const CELL = cells('x');
const ANY: Parameter = { name: 'x', kind: 'any' };

function aggregate(
  name: string,
  description: string,
  parameters: readonly Parameter[],
  summary: Summary | ((constants: Constants) => Summary),
  result?: Declaration['result'],
): Declaration {
  const body = { kind: 'aggregate', summary: typeof summary === 'function' ? summary : () => summary } as const;
  return { name, category: 'Aggregates', description, parameters, result, body };
}

/** The mean product of deviations, over all but `lost` degrees of freedom, and then scaled. */
function spread(lost: number, scale: (variance: number) => number = Number): Summary {
  return { kind: 'comoments', finish: (count, xy) => (count > lost ? scale(xy / (count - lost)) : Number.NaN) };
}

function end(name: 'first' | 'last'): Declaration {
  const description = `The value in the ${name} row, even if it is missing.`;
  const summary = ({ ignoreNulls }: Constants): Summary => ({ kind: 'end', end: name, ignoreNulls });
  return aggregate(name, description, [...CELL, IGNORE_NULLS], summary, 'cell');
}

function extremeBy(name: string, end: 'least' | 'greatest'): Declaration {
  const description = `The value of x in the first row where key is ${end}, even if x is missing there.`;
  return aggregate(name, description, [...CELL, { ...ANY, name: 'key' }], { kind: 'extremeBy', end }, 'cell');
}

export const AGGREGATES: readonly Declaration[] = [
  aggregate(
    'count',
    "The number of values or, with no column or '*', the number of rows.",
    [{ name: 'x', kind: 'cell', default: 1 }],
    { kind: 'count' },
  ),
  {
    ...aggregate('countDistinct', 'The number of different values, or of combinations with none missing.', [ANY], {
      kind: 'distinct',
    }),
    variadic: true,
  },
  aggregate('sum', 'The sum, missing if there is nothing to add. Bigints add exactly.', NUMBER, { kind: 'sum' }, 'sum'),
  aggregate('avg', 'The mean.', NUMBER, { kind: 'totals', finish: (count, sum) => sum / count }),
  aggregate('min', 'The least value, of any type.', CELL, { kind: 'extreme', end: 'least' }, 'cell'),
  aggregate('max', 'The greatest value, of any type.', CELL, { kind: 'extreme', end: 'greatest' }, 'cell'),
  extremeBy('minBy', 'least'),
  extremeBy('maxBy', 'greatest'),
  aggregate('mode', 'The most frequent value, and of several the least.', CELL, { kind: 'mode' }, 'cell'),
  end('first'),
  end('last'),
  aggregate('median', 'The middle value, or the mean of the middle two.', NUMBER, { kind: 'quantile', fraction: 0.5 }),
  aggregate(
    'percentile',
    'The exact quantile, interpolated linearly.',
    [...NUMBER, bounded('fraction', 0, 1)],
    ({ fraction }) => ({ kind: 'quantile', fraction }),
  ),
  aggregate('stddev', 'The sample standard deviation.', NUMBER, spread(1, Math.sqrt)),
  aggregate('stddevPop', 'The population standard deviation.', NUMBER, spread(0, Math.sqrt)),
  aggregate('variance', 'The sample variance.', NUMBER, spread(1)),
  aggregate('variancePop', 'The population variance.', NUMBER, spread(0)),
  aggregate('covariance', 'The sample covariance, over the rows that have both values.', PAIR, spread(1)),
  aggregate(
    'corr',
    "Pearson's correlation, over the rows that have both values. Missing if either is constant.",
    PAIR,
    {
      kind: 'comoments',
      finish: (_, xy, xx, yy) => Math.max(-1, Math.min((xy / xx) * Math.sqrt(xx / yy), 1)),
    },
  ),
];
