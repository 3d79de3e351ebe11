import type { Table } from '../../../data/table.js';
import { checkArity } from '../../../errors/arity.js';
import { checkOptions } from '../../../errors/options.js';
import { type DistributionOptions, distributionSource } from '../../../ops/distributions.js';
import { DataFrame } from '../data-frame.js';

/**
 * Turns point forecasts of counts into Poisson distributions or, with `variance`, negative binomial ones. Each row is
 * repeated with two more columns: `p` and its quantile `k` for each of `quantiles`, or `k` and its `cdf` for each count
 * from 0 to `upTo`.
 */
export async function poissonDistributions(forecasts: Table | DataFrame, options: DistributionOptions): Promise<Table> {
  checkArity('poissonDistributions', arguments, 2);
  checkOptions('poissonDistributions', options, ['rate', 'variance', 'quantiles', 'upTo']);
  const table = await (forecasts instanceof DataFrame ? forecasts : DataFrame.from(forecasts)).collect();
  return DataFrame.fromSource(distributionSource(table, options)).collect();
}
