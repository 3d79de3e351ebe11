import { textOf } from '../../../expr/print.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import { filterTable } from '../../../ops/filter.js';
import { merged, type Relation } from '../../../ops/relation.js';
import type { Binder } from '../bind/binder.js';
import { bindFormula } from '../bind/formula.js';
import { conditionsOf } from './conditions.js';
import { mapping } from './project.js';

/** The rows where a predicate is true. */
export function filter(input: Relation, node: SyntaxNode, binder: Binder): Relation {
  const predicate = bindFormula(node, binder, true);
  const conditions = conditionsOf(node, binder);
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
        label: () => `Filter ${textOf(node)}`,
        map: (table, action) => filterTable(table, pushdown.columns, predicate, action),
      });
    },
  };
}
