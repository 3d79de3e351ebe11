import { Column } from '../data/column.js';
import { FLOAT, isNumeric, typeName } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { toNumbers } from '../data/numbers.js';
import type { PartitionSource } from '../data/source.js';
import { Table } from '../data/table.js';
import { take, takeFloats } from '../data/take.js';
import { QuantframeError } from '../errors/error.js';
import { localRuntime } from '../wasm/load.js';

/** Which columns hold the forecasts, and either the probabilities to find counts for or the highest count. */
export type DistributionOptions = {
  /** The column of means. */
  readonly rate: string;
  /** A column of variances. Where one is above its mean, the distribution is the negative binomial. */
  readonly variance?: string;
} & (
  | { readonly quantiles: readonly number[]; readonly upTo?: undefined }
  | { readonly upTo: number; readonly quantiles?: undefined }
);

const PARTITION_ROWS = 32_768;
const MOST_POINTS = 1_000_000;
const MOST_ROWS = 500_000_000;

/** The points at which each distribution is given: probabilities, or the counts from 0 up. */
function pointsOf({ rate, quantiles, upTo }: DistributionOptions): Float64Array {
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_OPTION', problem);
  };
  if (typeof rate !== 'string') refuse("rate must name the column of forecast means: { rate: 'forecast' }.");
  if ((quantiles === undefined) === (upTo === undefined)) refuse('Give either quantiles or upTo.');
  if (upTo !== undefined) {
    const isBound = Number.isInteger(upTo) && upTo >= 0 && upTo <= MOST_POINTS;
    if (!isBound) refuse(`upTo must be a whole number from 0 to ${MOST_POINTS}, not ${upTo}.`);
    return Float64Array.from({ length: upTo + 1 }, (_, k) => k);
  }
  const isProbability = (p: unknown): boolean => typeof p === 'number' && p >= 0 && p <= 1;
  const isList = Array.isArray(quantiles) && quantiles.length > 0 && quantiles.every(isProbability);
  return isList
    ? Float64Array.from(quantiles)
    : refuse('quantiles must be a list of numbers from 0 to 1, like [0.5, 0.9].');
}

/** For each rate, the Poisson's CDF from 0 to `bound`. */
function cdfs(rates: Float64Array, bound: number): Float64Array {
  const runtime = localRuntime();
  return runtime.scoped(() => {
    const size = rates.length * (bound + 1);
    const [out, survivals, given] = [
      runtime.reserve(8 * size),
      runtime.reserve(rates.byteLength),
      runtime.place(rates),
    ];
    runtime.kernel('poissonSf')(
      survivals,
      runtime.place(Float64Array.of(bound, bound)) + 1,
      given,
      given,
      rates.length,
    );
    runtime.kernel('poissonDistributions')(out, given, survivals, bound, rates.length);
    return runtime.f64.slice(out / 8, out / 8 + size);
  });
}

/** A function of the negative binomial, for each point with its mean and variance. */
function evaluate(
  kernel: 'nbinomCdf' | 'nbinomQuantile',
  points: Float64Array,
  means: Float64Array,
  variances: Float64Array,
): Float64Array {
  const runtime = localRuntime();
  return runtime.scoped(() => {
    const out = runtime.place(points);
    runtime.kernel(kernel)(out, out, runtime.place(means), runtime.place(variances), points.length);
    return runtime.f64.slice(out / 8, out / 8 + points.length);
  });
}

/** The rows of `poissonDistributions`, computed a partition at a time. */
export function distributionSource(table: Table, options: DistributionOptions): PartitionSource {
  const points = pointsOf(options);
  const { rate, variance = rate, upTo } = options;
  for (const [role, name] of [
    ['rates', rate],
    ['variances', variance],
  ]) {
    const { type } = table.column(name);
    if (isNumeric(type)) continue;
    throw new QuantframeError('TYPE_MISMATCH', `The ${role} in ${name} must be numbers, not ${typeName(type)}.`);
  }
  const taken = ['k', upTo === undefined ? 'p' : 'cdf'].find((name) => table.columns.has(name));
  if (taken) throw new QuantframeError('DUPLICATE_COLUMN', `The forecasts already have a column ${taken}. Rename it.`);
  const numRows = table.numRows * points.length;
  if (numRows > MOST_ROWS) {
    throw new QuantframeError(
      'TOO_LARGE',
      `The distributions would have ${numRows} rows, and the most is ${MOST_ROWS}.`,
    );
  }

  const step = Math.ceil(PARTITION_ROWS / points.length);
  const owners = new Int32Array(Math.min(step, table.numRows) * points.length).map((_, row) => row / points.length);
  const cycled = new Float64Array(owners.length).map((_, row) => points[row % points.length]);
  const read = (partition: number): Table => {
    const part = table.slice(partition * step, (partition + 1) * step);
    const rows = owners.subarray(0, part.numRows * points.length);
    const values = cycled.subarray(0, rows.length);
    const [rates, variances] = [rate, variance].map((name) => toNumbers(flatten(part.column(name))));
    const repeated = Array.from(part.columns, ([name, column]): [string, Column] => [
      name,
      new Column(column.type, () => [take(flatten(column), rows)], rows.length),
    ]);
    const atPoints = (kernel: 'nbinomCdf' | 'nbinomQuantile'): Float64Array =>
      evaluate(kernel, values, takeFloats(rates, rows), takeFloats(variances, rows));
    const added =
      upTo === undefined
        ? { p: values, k: atPoints('nbinomQuantile') }
        : { k: values, cdf: variance === rate ? cdfs(rates, upTo) : atPoints('nbinomCdf') };
    return new Table([
      ...repeated,
      ...Object.entries(added).map(([name, values]) => [name, new Column(FLOAT, [{ values }])] as const),
    ]);
  };
  const partitions = Math.ceil(table.numRows / step);
  return { schema: read(partitions).schema, partitions, numRows, read };
}
