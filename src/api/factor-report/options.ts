import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { Formula } from '../../expr/expr.js';
import { MAX_WINDOW } from '../../expr/limits.js';
import type { ByTimeOptions } from '../engine/snapshot.js';

/** The options of `factorReport`. With `by`, each group is bucketed and reported on its own. */
export interface FactorOptions extends Pick<ByTimeOptions, 'by' | 'from' | 'to' | 'frame' | 'signal'> {
  /** What forward returns are measured on. The default is `Close`. */
  readonly price?: Formula;
  /** How many rows ahead they look. The default is 1, 5 and 20. */
  readonly horizons?: readonly number[];
  /** The default is 10. */
  readonly buckets?: number;
  /** The universe: only the rows where this is true are compared. */
  readonly where?: Formula;
  /** How many rows make a year, for the Sharpe ratio. The default is 252. */
  readonly periodsPerYear?: number;
}

/** Those options, with their defaults. */
export type FactorSettings = FactorOptions &
  Required<Pick<FactorOptions, 'price' | 'horizons' | 'buckets' | 'where' | 'periodsPerYear'>>;

const MOST_HORIZONS = 32;
const MOST_BUCKETS = 100;

const isWithin = (value: number, least: number, most: number): boolean =>
  Number.isInteger(value) && value >= least && value <= most;

function refuse(problem: string): never {
  throw new QuantframeError('BAD_OPTION', problem);
}

/** Checks the options, and fills in their defaults. */
export function factorSettings(options: FactorOptions): FactorSettings {
  const own = ['price', 'horizons', 'buckets', 'where', 'periodsPerYear'];
  checkOptions('factorReport', options, [...own, 'by', 'from', 'to', 'frame', 'signal']);
  const { price = 'Close', horizons = [1, 5, 20], buckets = 10, where = 'true', periodsPerYear = 252 } = options;
  const isList = Array.isArray(horizons) && isWithin(horizons.length, 1, MOST_HORIZONS);
  if (!isList || new Set(horizons).size < horizons.length || !horizons.every((rows) => isWithin(rows, 1, MAX_WINDOW)))
    refuse(`horizons takes up to ${MOST_HORIZONS} different numbers of rows, such as [1, 5, 20].`);
  if (!isWithin(buckets, 2, MOST_BUCKETS)) refuse(`buckets must be a whole number from 2 to ${MOST_BUCKETS}.`);
  if (!(Number.isFinite(periodsPerYear) && periodsPerYear > 0)) refuse('periodsPerYear must be a number above 0.');
  return { ...options, price, horizons, buckets, where, periodsPerYear };
}
