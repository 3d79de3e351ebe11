import type { Condition } from '../../../data/source.js';
import { textOf } from '../../../expr/print.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import type { Bound } from '../../../ops/bound.js';
import { filterTable } from '../../../ops/filter.js';
import { merged, type Relation } from '../../../ops/relation.js';
import type { Binder } from '../bind/binder.js';
import { bindFormula } from '../bind/formula.js';
import { conditionsOf } from './conditions.js';
import { mapping } from './project.js';

/** The rows where a predicate is true. */
export function filter(input: Relation, node: SyntaxNode, binder: Binder): Relation {
  return filterBy(input, bindFormula(node, binder, true), () => `Filter ${textOf(node)}`, conditionsOf(node, binder));
}

/** The same for a predicate that is bound. Every row that it keeps must meet the `conditions`. */
export function filterBy(
  input: Relation,
  predicate: Bound,
  label: () => string,
  conditions: readonly Condition[] = [],
): Relation {
  return {
    schema: input.schema,
    plan(pushdown) {
      const columns = merged(pushdown.columns, predicate.reads);
      const asked = {
        ...pushdown,
        columns,
        conditions: [...(pushdown.conditions ?? []), ...conditions],
        rows: undefined,
      };
      return mapping(input, {
        pushdown,
        asked,
        whole: predicate.whole,
        makes: [predicate],
        label,
        map: (table, action) => filterTable(table, pushdown.columns, predicate, action),
      });
    },
  };
}
