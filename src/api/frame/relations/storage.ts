import type { Table } from '../../../data/table.js';
import { blocking, Reader, ROW_COST } from '../../../ops/reader.js';
import { merged, namesOf, type Relation } from '../../../ops/relation.js';
import { cutTable } from '../../../ops/repartition.js';

/** The same rows, computed by the first action that reads them all and then kept. */
export function cache(input: Relation): Relation {
  let kept: Table | undefined;
  return {
    schema: input.schema,
    get numRows() {
      return kept?.numRows ?? input.numRows;
    },
    plan(pushdown) {
      if (kept)
        return blocking(
          pushdown,
          () => 'Read the cache',
          [],
          async () => kept as Table,
        );
      const reader = new Reader(input, { columns: namesOf(input) });
      return blocking(
        pushdown,
        () => 'Fill the cache',
        [reader],
        async (action) => (kept ??= await reader.all(action, 'cache', ROW_COST.keep)),
      );
    },
  };
}

/** The rows in at most `count` batches of about equal size. With keys they are sorted, and equal ones stay together. */
export function repartition(input: Relation, count: number, keys: readonly string[]): Relation {
  return {
    schema: input.schema,
    numRows: input.numRows,
    plan(pushdown) {
      const columns = merged(pushdown.columns, keys);
      const reader = new Reader(input, { columns, conditions: pushdown.conditions });
      return {
        label: () => `Repartition into ${count}${keys.length > 0 ? ` by [${keys.join(', ')}]` : ''}`,
        inputs: [reader.operator],
        async *batches(action) {
          const all = await reader.all(action, 'repartition');
          const parts = await cutTable(all, count, keys, action);
          yield* pushdown.backwards ? parts.reverse() : parts;
        },
      };
    },
  };
}
