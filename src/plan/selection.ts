import { FormulaError } from '../expr/formula-error.js';
import { intersect, unite } from './id-sets.js';
import { type IdSet, nodesBeneath, type Plan, rootsOf } from './node.js';

/** The name of the output that holds a query's `where`. No formula of a user's has it. */
export const CONDITION = '\0where';

/** A plan that gives the rows of some ids only, and whose condition adds none. Cross-sections still see every id. */
export function selected(plan: Plan, ids: IdSet): Plan {
  const condition = plan.outputs.find(({ name }) => name === CONDITION);
  if (!condition && !ids) return plan;
  if (condition && condition.node.type.kind !== 'boolean') {
    throw new FormulaError('TYPE_MISMATCH', 'where must be true or false in each row, as Volume > 0 is.');
  }
  const shown = intersect([ids, unite(plan.outputs.flatMap((output) => (output === condition ? [] : [output.ids])))]);
  const crosses = nodesBeneath(rootsOf(plan)).some(({ kind }) => kind === 'cross');
  return {
    outputs: plan.outputs.map((output) => ({ ...output, ids: intersect([output.ids, shown]) })),
    universe: crosses ? plan.universe : shown,
    listed: new Map([...Array.from(ids ?? [], (id) => [id, undefined] as const), ...plan.listed]),
  };
}
