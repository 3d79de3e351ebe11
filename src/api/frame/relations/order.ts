import type { Table } from '../../../data/table.js';
import { QuantframeError } from '../../../errors/error.js';
import { textOf } from '../../../expr/print.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import type { Action } from '../../../ops/action.js';
import { Batch, readsOf } from '../../../ops/bound.js';
import { blocking, Reader, ROW_COST } from '../../../ops/reader.js';
import { merged, type Relation } from '../../../ops/relation.js';
import type { SortKey } from '../../../ops/sort/keys.js';
import { sortTable } from '../../../ops/sort/sort-rows.js';
import { endRows } from '../../../ops/sort/top-rows.js';
import type { Binder } from '../bind/binder.js';
import { bindKey } from '../bind/window.js';

/** With more rows wanted than this, selecting them first gains little. */
const MOST_SELECTED = 1 << 20;

/** The rows in order. Ties keep theirs. If only the first or last few are wanted, only those are ever held and sorted. */
export function orderBy(input: Relation, nodes: readonly SyntaxNode[], binder: Binder): Relation {
  if (nodes.length === 0) throw new QuantframeError('BAD_ARGUMENT', 'orderBy needs at least one key.');
  const order = nodes.map((node) => bindKey(node, binder));
  const bounds = order.map(({ bound }) => bound);
  const whole = bounds.some((bound) => bound.whole);
  const keysOf = async (table: Table, action: Action): Promise<SortKey[]> =>
    (await new Batch(table, action).columns(bounds)).map((column, i) => ({ ...order[i], column }));
  return {
    schema: input.schema,
    numRows: input.numRows,
    plan(pushdown) {
      if (pushdown.columns.length === 0) return input.plan(pushdown);
      const { rows = Infinity, backwards } = pushdown;
      const columns = merged(pushdown.columns, readsOf(bounds));
      const reader = new Reader(input, { columns, conditions: whole ? [] : pushdown.conditions });
      const by = (): string => nodes.map(textOf).join(', ');
      if (whole || rows > MOST_SELECTED) {
        return blocking(
          pushdown,
          () => `Sort by ${by()}`,
          [reader],
          async (action) => {
            const table = await reader.all(action, 'A sort', ROW_COST.sort);
            return sortTable(table, pushdown.columns, await keysOf(table, action), action);
          },
        );
      }
      return blocking(
        pushdown,
        () => `Select the ${backwards ? 'last' : 'first'} ${rows} by ${by()}`,
        [reader],
        (action) =>
          reader.fold(action, 'A sort', (table) =>
            endRows(reader.join([table]), (part) => keysOf(part, action), rows, !!backwards, action),
          ),
      );
    },
  };
}
