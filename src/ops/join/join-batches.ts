import { cast } from '../../data/cells/cast.js';
import { flattened } from '../../data/cells/columns.js';
import { takeRows } from '../../data/cells/take-rows.js';
import type { Column } from '../../data/column.js';
import type { Field } from '../../data/data-type.js';
import { countUp } from '../../data/order.js';
import { Table } from '../../data/table.js';
import type { Action } from '../action.js';
import type { Reader } from '../reader.js';
import { widthOf } from '../row-buffer.js';
import { type JoinCondition, pairUpWhere } from './condition.js';
import type { JoinKey } from './match.js';
import { keyColumns, matchKeys } from './match.js';
import { joinRows, type Multiplicity, pairUp } from './pairs.js';

/** An equality join that is ready to run. */
export interface PlannedJoin {
  readonly left: Reader;
  readonly right: Reader;
  readonly keys: readonly JoinKey[];
  readonly condition?: JoinCondition;
  readonly multiplicity: Multiplicity;
  /** Whether the right's unmatched rows follow the others. */
  readonly keepsRight: boolean;
  /** The result's columns: the left's, and then one for each of `sources`, which are their names on the right. */
  readonly fields: readonly Field[];
  readonly sources: readonly string[];
  /** Whether its reader may stop early. */
  readonly stepwise?: boolean;
}

/** Holds the right side in memory, and joins the left to it a batch at a time. */
export async function* joinBatches(join: PlannedJoin, action: Action): AsyncGenerator<Table> {
  const { keys, condition, fields, sources } = join;
  const fromLeft = fields.slice(0, fields.length - sources.length);
  const result = async (columns: readonly Column[], rows: number): Promise<Table> => {
    const named: [string, Column][] = [];
    for (const [i, { name, type }] of fields.entries())
      named.push([name, await action.run(cast(columns[i], type, name))]);
    return new Table(named, rows);
  };
  const held = await join.right.all(action, 'The right side of a join');
  const taken = new Set([...sources, ...(condition?.sources.values() ?? [])]);
  const other = new Table(
    Array.from(held.columns, ([name, column]) => [name, taken.has(name) ? flattened(column) : column]),
    held.numRows,
  );
  const otherKeys = await action.run(keyColumns(other, keys, 'right'));
  const others = sources.map((name) => other.column(name));
  const used = join.keepsRight ? new Uint8Array(other.numRows) : undefined;
  // Each batch is matched afresh, which takes time in proportion to the right side too. So batches grow to its size.
  const least = join.stepwise ? 1 : Math.max(1 << 22, other.numRows);
  for await (const table of join.left.batches(action, { least, growth: other.numRows, addedWidth: widthOf(fields) })) {
    const matches = await action.run(matchKeys(await action.run(keyColumns(table, keys, 'left')), otherKeys, keys));
    const pairing = condition
      ? await pairUpWhere(matches, { left: table, right: other }, condition, join.multiplicity, action)
      : await action.run(pairUp(matches, join.multiplicity));
    const { total } = pairing;
    if (fields.length > 0 || used) action.memory.check('A join', { rows: total, bytes: total * (widthOf(fields) + 8) });
    const sides = { left: fromLeft.map(({ name }) => table.column(name)), right: others };
    yield await result(await action.run(joinRows(sides, pairing, used)), total);
  }
  if (!used) return;
  const rest = countUp(other.numRows).filter((row) => !used[row]);
  const absent = join.left.join([]);
  const none = new Int32Array(rest.length).fill(-1);
  const columns: Column[] = [];
  for (const { name } of fromLeft) {
    const key = keys.find(({ left }) => left === name);
    const [column, rows] = key ? [other.column(key.right), rest] : [absent.column(name), none];
    columns.push(await action.run(takeRows(column, [rows], false)));
  }
  for (const column of others) columns.push(await action.run(takeRows(column, [rest])));
  yield await result(columns, rest.length);
}
