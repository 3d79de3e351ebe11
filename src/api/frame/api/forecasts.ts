import type { Table } from '../../../data/table.js';
import type { DataFrame } from '../data-frame.js';
import { loadActions } from './load-actions.js';

/** Which column holds the forecast means, and either the probabilities to find counts for or the highest count. */
export type DistributionOptions = { readonly rate: string } & (
  | { readonly quantiles: readonly number[]; readonly upTo?: undefined }
  | { readonly upTo: number; readonly quantiles?: undefined }
);

/**
 * Turns point forecasts of counts into Poisson distributions. Each row is repeated with two more columns: `p` and its
 * quantile `k` for each of `quantiles`, or `k` and its `cdf` for each count from 0 to `upTo`.
 */
export async function poissonDistributions(forecasts: Table | DataFrame, options: DistributionOptions): Promise<Table> {
  return (await loadActions()).distributions(forecasts, options);
}
