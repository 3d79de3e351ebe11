import type { Declaration } from '../expr/declaration.js';
import type { RowKernel } from '../generated/bindings.js';
import { series } from './parameters.js';

function poisson(part: string, kernel: RowKernel, first: string, description: string, example: string): Declaration {
  const name = `POISSON_${part}`;
  const parameters = series(first, 'rate');
  const body = { kind: 'row', kernel, weight: 100 } as const;
  return { name, category: 'Poisson forecasts', description, example: `${name}(${example})`, parameters, body };
}

export const POISSON: readonly Declaration[] = [
  poisson('PMF', 'poissonPmf', 'k', 'The chance of exactly k events, when rate is their mean number.', '100, Close'),
  poisson('CDF', 'poissonCdf', 'k', 'The chance of at most k events.', '100, Close'),
  poisson('SF', 'poissonSf', 'k', 'The chance of more than k events, accurate even where it is tiny.', '100, Close'),
  poisson('QUANTILE', 'poissonQuantile', 'p', 'The smallest k whose POISSON_CDF is at least p.', '0.95, Close'),
];
