import { ASCENDING } from '../../column/sort-groups.js';
import type { Table } from '../../column/table.js';
import { blocking, Reader } from './reader.js';
import { merged, namesOf, type Relation } from './relation.js';

/** The same rows, computed by the first action that reads them all and then kept. */
export function cache(input: Relation): Relation {
  let kept: Table | undefined;
  return {
    schema: input.schema,
    get numRows() {
      return kept?.numRows ?? input.numRows;
    },
    plan(need) {
      if (kept)
        return blocking(
          need,
          () => 'Read the cache',
          [],
          async () => kept as Table,
        );
      const reader = new Reader(input, { columns: namesOf(input) });
      return blocking(
        need,
        () => 'Fill the cache',
        [reader],
        async (action) => (kept ??= await reader.all(action, 'cache')),
      );
    },
  };
}

/** The rows in at most `count` batches of about equal size. With keys they are sorted, and equal ones stay together. */
export function repartition(input: Relation, count: number, keys: readonly string[]): Relation {
  return {
    schema: input.schema,
    numRows: input.numRows,
    plan(need) {
      const columns = merged(need.columns, keys);
      const reader = new Reader(input, { columns, conditions: need.conditions });
      return {
        label: () => `Repartition into ${count}${keys.length > 0 ? ` by [${keys.join(', ')}]` : ''}`,
        inputs: [reader.operator],
        async *batches(action) {
          const all = await reader.all(action, 'repartition');
          const order = keys.map((name) => ({ ...ASCENDING, column: all.column(name) }));
          const [table, rows] = [await action.algorithms.sortTable(all, columns, order, action), all.numRows];
          const groups =
            keys.length > 0
              ? await action.algorithms.groupCodes(
                  keys.map((name) => table.column(name)),
                  rows,
                  action,
                )
              : undefined;
          const cuts = [0];
          for (let part = 1, parts = Math.min(count, rows); part <= parts; part++) {
            let end = Math.max(Math.round((rows * part) / parts), cuts[cuts.length - 1]);
            while (groups && end < rows && groups.codes[end] === groups.codes[end - 1]) end++;
            cuts.push(end);
          }
          for (let done = 1; done < cuts.length; done++) {
            const part = need.backwards ? cuts.length - done : done;
            yield table.slice(cuts[part - 1], cuts[part]);
          }
        },
      };
    },
  };
}
