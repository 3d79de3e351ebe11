import { blocking, Reader } from './reader.js';
import { merged, passedOn, type Relation } from './relation.js';

/** The first row with each combination of the keys. */
export function distinct(input: Relation, keys: readonly string[]): Relation {
  return {
    schema: input.schema,
    plan(need) {
      const columns = merged(need.columns, keys);
      const reader = new Reader(input, { columns, conditions: passedOn(need, (name) => keys.includes(name) && name) });
      return blocking(
        need,
        () => `Keep the first of each [${keys.join(', ')}]`,
        [reader],
        (action) =>
          reader.fold(action, 'distinct', async (table) => {
            const groups = await action.algorithms.groupCodes(
              keys.map((name) => table.column(name)),
              table.numRows,
              action,
            );
            return action.run(
              action.algorithms.takeTable(table, columns, [await action.run(action.algorithms.firstRows(groups))]),
            );
          }),
      );
    },
  };
}
