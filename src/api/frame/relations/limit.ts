import { fromTheFront, Reader } from '../../../ops/reader.js';
import type { Operator, Pushdown, Relation } from '../../../ops/relation.js';

/** The first `rows` rows, or the last if the pushdown is `backwards`. It stops reading as soon as it has them. */
export function planLimit(input: Relation, pushdown: Pushdown, rows: number): Operator {
  const { columns, backwards } = pushdown;
  const reader = new Reader(input, { columns, backwards, stepwise: true, rows });
  return {
    label: () => `Take the ${backwards ? 'last' : 'first'} ${rows}`,
    inputs: [reader.operator],
    async *batches(action) {
      let left = rows;
      for await (const table of rows > 0 ? reader.tables(action) : []) {
        yield backwards ? table.slice(-left) : table.slice(0, left);
        if ((left -= table.numRows) <= 0) return;
      }
    },
  };
}

/** The first `rows` rows. */
export function limit(input: Relation, rows: number): Relation {
  const relation: Relation = {
    schema: input.schema,
    numRows: input.numRows === undefined ? undefined : Math.min(input.numRows, rows),
    plan(pushdown) {
      if (input.numRows !== undefined && input.numRows <= rows) return input.plan(pushdown);
      return pushdown.backwards
        ? fromTheFront(relation, pushdown)
        : planLimit(input, pushdown, Math.min(rows, pushdown.rows ?? rows));
    },
  };
  return relation;
}
