// What a factor report measures at each time, as formulas for `byTime`.
import { Expr, expr, type Formula, lit } from '../../expr/expr.js';
import { FormulaError } from '../../expr/formula-error.js';
import { withResults } from '../../expr/own-names.js';
import type { NamedFormula } from '../../expr/syntax.js';
import type { FactorSettings } from './options.js';

/** Each can use those before it, and `given`, `price`, `universe`, `groups`, `buckets` and `horizon`. */
const TERMS = {
  factor: 'IF(universe, given, null)',
  forward: 'LEAD(price, horizon) / price - 1',
  bucket: "NTILE(factor, buckets, ties = 'together', by = groups)",
  place: 'CS_RANK(factor, by = groups)',
  covered: 'CS_MEAN(ISFINITE(factor + forward), where = universe)',
};

/** For each time and group. */
export const OF_GROUPS: Readonly<Record<string, string>> = {
  ic: "CS_CORR(factor, forward, method = 'spearman')",
  coverage: 'IF(covered > 0, covered, null)',
  autocorrelation: 'CS_CORR(place, LAG(place, horizon))',
};

/** For each time, group and bucket. A bucket has no turnover until it has existed for a horizon. */
export const OF_BUCKETS: Readonly<Record<string, string>> = {
  returns: 'CS_MEAN(forward)',
  turnover: 'IF(LAG(CS_COUNT(1), horizon) > 0, CS_MEAN(COALESCE(bucket != LAG(bucket, horizon), 1)), null)',
};

/** Gives a function that writes out a formula over those terms, for one factor and one horizon. */
export function measurer(
  factor: Formula,
  { price, where, buckets }: FactorSettings,
  groups: readonly Formula[],
  horizon: number,
): (measure: string) => Expr {
  const terms: NamedFormula[] = [
    ['given', expr(factor).node],
    ['price', expr(price).node],
    ['universe', expr(where).node],
    ['groups', { kind: 'list', items: groups.map((key) => expr(key).node) }],
    ['buckets', lit(buckets).node],
    ['horizon', lit(horizon).node],
  ];
  const written = (text: string) => withResults(expr(text).node, terms, () => false);
  for (const [name, text] of Object.entries(TERMS)) terms.push([name, written(text)]);
  return (measure) => new Expr(written(measure));
}

/** An error of the measures. One that finds the factor no number is reworded, since it quotes a term of the report. */
export function reworded(error: unknown, factor: Formula): unknown {
  if (!(error instanceof FormulaError && error.code === 'TYPE_MISMATCH' && error.span?.text === TERMS.factor)) {
    return error;
  }
  const problem = 'A factor must be a number or a condition, not text or a time.';
  return new FormulaError(error.code, problem, expr(factor).node.span);
}
