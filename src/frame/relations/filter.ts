import type { Chunk } from '../../column/chunk.js';
import { Column } from '../../column/column.js';
import { flatten } from '../../column/flatten.js';
import { toNumbers } from '../../column/numbers.js';
import { Table } from '../../column/table.js';
import { take } from '../../column/take.js';
import { SLICE_ROWS, type Work } from '../../column/work.js';
import type { Node } from '../../expr/node.js';
import { print } from '../../expr/print.js';
import { eachSlice } from '../algorithms/columns.js';
import type { Binder } from '../bind/binder.js';
import { Batch } from '../bind/bound.js';
import { bindCondition } from '../bind/formula.js';
import { conditionsOf } from './conditions.js';
import { mapping } from './project.js';
import { merged, type Relation } from './relation.js';

const selected = new Int32Array(SLICE_ROWS);

/** The rows where a condition is true. It has no branch, which could not be predicted. The array is reused. */
function trueRows(flags: Float64Array): Int32Array {
  let count = 0;
  for (let row = 0; row < flags.length; row++) {
    selected[count] = row;
    count += +(flags[row] > 0);
  }
  return selected.subarray(0, count);
}

function* keepWhere(table: Table, names: readonly string[], flags: Column): Work<Table> {
  const [columns, kept] = [names.map((name) => table.column(name)), names.map((): Chunk[] => [])];
  let numRows = 0;
  yield* eachSlice(flags, (chunk, offset) => {
    const [rows, { length }] = [trueRows(toNumbers(chunk)), chunk.values];
    numRows += rows.length;
    for (const [i, column] of rows.length > 0 ? columns.entries() : []) {
      const slice = column.slice(offset, offset + length);
      if (rows.length === length) kept[i].push(...slice.chunks);
      else kept[i].push(take(flatten(slice), rows, true));
    }
  });
  return new Table(
    names.map((name, i) => [name, new Column(columns[i].type, kept[i])]),
    numRows,
  );
}

/** The rows where a predicate is true. */
export function filter(input: Relation, node: Node, binder: Binder): Relation {
  const predicate = bindCondition(node, binder);
  const conditions = conditionsOf(node, binder);
  return {
    schema: input.schema,
    plan(need) {
      const columns = merged(need.columns, predicate.reads);
      const asked = { ...need, columns, conditions: [...(need.conditions ?? []), ...conditions], rows: undefined };
      return mapping(
        input,
        [need, asked],
        predicate.whole,
        () => `Filter ${print(node)}`,
        async (table, action) => {
          const [flags] = await new Batch(table, action).columns([predicate]);
          return action.run(keepWhere(table, need.columns, flags));
        },
      );
    },
  };
}
