import { firstOfEach } from '../../../ops/aggregate/group-codes.js';
import { blocking, Reader } from '../../../ops/reader.js';
import { merged, passedOn, type Relation } from '../../../ops/relation.js';

/** The first row with each combination of the keys. */
export function distinct(input: Relation, keys: readonly string[]): Relation {
  return {
    schema: input.schema,
    plan(pushdown) {
      const columns = merged(pushdown.columns, keys);
      const reader = new Reader(input, {
        columns,
        conditions: passedOn(pushdown, (name) => keys.includes(name) && name),
      });
      return blocking(
        pushdown,
        () => `Keep the first of each [${keys.join(', ')}]`,
        [reader],
        (action) => reader.fold(action, 'distinct', (table) => firstOfEach(table, keys, columns, action)),
      );
    },
  };
}
