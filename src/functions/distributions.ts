import type { Body, Declaration } from '../expr/declaration.js';
import type { RowKernel } from '../generated/bindings.js';
import { composed, part, series } from './parameters.js';

const rowKernel = (kernel: RowKernel, weight = 100): Body => ({ kind: 'row', kernel, weight });

/** Declares functions that take one value and then a distribution's parameters. `example` has the examples' values of those. */
function family(prefix: string, parameters: readonly string[], example: string) {
  return (suffix: string, first: string, body: Body, description: string): Declaration => ({
    name: `${prefix}_${suffix}`,
    category: 'Distributions',
    description,
    example: `${prefix}_${suffix}(${first === 'p' ? 0.95 : 100}, ${example})`,
    parameters: series(first, ...parameters),
    body,
  });
}

const poisson = family('POISSON', ['rate'], 'Close');
const nbinom = family('NBINOM', ['mean', 'variance'], 'Close, 3 * Close');
const normal = family('NORMAL', ['mean', 'sd'], 'Close, 10');

export const DISTRIBUTIONS: readonly Declaration[] = [
  poisson('PMF', 'k', rowKernel('poissonPmf'), 'The chance of exactly k events, when rate is their mean number.'),
  poisson('CDF', 'k', rowKernel('poissonCdf'), 'The chance of at most k events.'),
  poisson('SF', 'k', rowKernel('poissonSf'), 'The chance of more than k events, accurate even where it is tiny.'),
  poisson('QUANTILE', 'p', rowKernel('poissonQuantile'), 'The smallest k whose POISSON_CDF is at least p.'),
  poisson('LOG_PMF', 'k', rowKernel('poissonLogPmf'), 'The logarithm of POISSON_PMF, finite where that underflows.'),
  poisson(
    'LOG_CDF',
    'k',
    rowKernel('poissonLogCdf', 250),
    'The logarithm of POISSON_CDF, finite where that underflows.',
  ),
  poisson('LOG_SF', 'k', rowKernel('poissonLogSf', 250), 'The logarithm of POISSON_SF, finite where that underflows.'),
  poisson(
    'LOSS',
    'k',
    composed('NBINOM_LOSS(k, rate, rate)'),
    'The expected shortage with k in stock: the mean of max(X - k, 0).',
  ),
  poisson(
    'CRPS',
    'actual',
    composed('NBINOM_CRPS(actual, rate, rate)'),
    'The continuous ranked probability score of a Poisson forecast. Lower is better.',
  ),

  nbinom(
    'PMF',
    'k',
    rowKernel('nbinomPmf', 200),
    'The negative binomial chance of exactly k events. A variance equal to the mean gives the Poisson.',
  ),
  nbinom('CDF', 'k', rowKernel('nbinomCdf', 300), 'The negative binomial chance of at most k events.'),
  nbinom(
    'SF',
    'k',
    rowKernel('nbinomSf', 300),
    'The negative binomial chance of more than k events, accurate even where it is tiny.',
  ),
  nbinom('QUANTILE', 'p', rowKernel('nbinomQuantile', 800), 'The smallest k whose NBINOM_CDF is at least p.'),
  // The sum of (j - mean) P(X = j) over j ≥ next telescopes to next P(X = next) variance / mean.
  part(
    '_LOSS',
    series('k', 'next', 'mean', 'variance'),
    composed(`GREATEST(0, (mean - k) * NBINOM_SF(k, mean, variance)
      + next * NBINOM_PMF(next, mean, variance) * COALESCE(variance / mean, 1))`),
  ),
  nbinom(
    'LOSS',
    'k',
    // Far out the two terms nearly cancel, and the Poisson's expansion rounds otherwise than its mass. The negative
    // binomial of the next greater variance has the same digits and does not.
    composed(`_LOSS(LEAST(k, 1e300), CLIP(FLOOR(k) + 1, 0, 1e300), mean,
      variance == mean && mean > 10 ? mean * ${1 + Number.EPSILON} : variance)`),
    'The expected shortage with k in stock: the mean of max(X - k, 0).',
  ),
  // Half the mean distance between two draws.
  part('_SPREAD', series('mean', 'variance'), rowKernel('nbinomSpread', 2000)),
  nbinom(
    'CRPS',
    'actual',
    composed('GREATEST(0, 2 * NBINOM_LOSS(actual, mean, variance) + (actual - mean) - _SPREAD(mean, variance))'),
    'The continuous ranked probability score of a negative binomial forecast. Lower is better.',
  ),

  normal('CDF', 'x', rowKernel('normalCdf', 40), 'The chance that a normal variable is at most x.'),
  normal('QUANTILE', 'p', rowKernel('normalQuantile', 150), 'The x whose NORMAL_CDF is p.'),
  {
    name: 'PINBALL',
    category: 'Distributions',
    description: 'The pinball loss of a forecast of the quantile p. Lower is better.',
    example: 'PINBALL(Close, Open, 0.9)',
    parameters: series('actual', 'forecast', 'p'),
    body: composed('p >= 0 && p <= 1 ? ABS(actual - forecast) * (actual > forecast ? p : 1 - p) : null'),
  },
];
