import type { Chunk } from '../../column/chunk.js';
import { Column } from '../../column/column.js';
import { flatten } from '../../column/flatten.js';
import { toNumbers } from '../../column/numbers.js';
import { Table } from '../../column/table.js';
import { take } from '../../column/take.js';
import type { Work } from '../../column/work.js';
import type { Node } from '../../expr/node.js';
import { listRows } from '../../wasm/tables.js';
import type { Action } from '../action.js';
import { eachSlice } from '../algorithms/columns.js';
import type { Binder } from '../bind/binder.js';
import { Batch } from '../bind/bound.js';
import { bindCondition } from '../bind/formula.js';
import { textOf } from '../bind/text-of.js';
import { conditionsOf } from './conditions.js';
import { LEAST_BATCH, mapping } from './project.js';
import { merged, type Relation } from './relation.js';

const SMALL_PART = 1 << 16;
/** The time for each row beyond which a filter counts as slow. */
const SLOW_MS = 30e-6;

function* keepWhere(table: Table, names: readonly string[], flags: Column): Work<Table> {
  const [columns, kept] = [names.map((name) => table.column(name)), names.map((): Chunk[] => [])];
  let numRows = 0;
  yield* eachSlice(flags, (chunk, offset) => {
    const { length } = chunk.values;
    const rows = listRows('trueRows', { reads: [toNumbers(chunk)] }, length);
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
      const keep = async (table: Table, action: Action): Promise<Table> => {
        const [flags] = await new Batch(table, action).columns([predicate]);
        return action.run(keepWhere(table, need.columns, flags));
      };
      // A part is still in cache when its rows are taken. Only a slow predicate gets parts large enough for the workers.
      const keepInParts = async (table: Table, action: Action): Promise<Table> => {
        if (predicate.whole || table.numRows <= SMALL_PART) return keep(table, action);
        const parts: Table[] = [];
        for (let from = 0, size = SMALL_PART; from < table.numRows; await action.pause()) {
          const started = performance.now();
          parts.push(await keep(table.slice(from, (from += size)), action));
          size = performance.now() - started > size * SLOW_MS ? Math.min(2 * size, 2 * LEAST_BATCH) : SMALL_PART;
        }
        return Table.concat(parts[0].schema, parts);
      };
      return mapping(input, [need, asked], predicate.whole, () => `Filter ${textOf(node)}`, keepInParts);
    },
  };
}
