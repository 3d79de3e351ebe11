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
          reader.fold(action, 'distinct', (table) => action.algorithms.firstOfEach(table, keys, columns, action)),
      );
    },
  };
}
