import { takeRows } from '../../data/cells/take-rows.js';
import type { Chunk } from '../../data/chunk.js';
import { type Codes, firstRows } from '../../data/codes.js';
import { Column } from '../../data/column.js';
import { INTEGER } from '../../data/data-type.js';
import { cellTexts } from '../../data/format.js';
import { toNumbers } from '../../data/numbers.js';
import { countUp } from '../../data/order.js';
import { ASCENDING } from '../../data/sort-groups.js';
import { takeFloats, takeIntegers } from '../../data/take.js';
import { QuantframeError } from '../../errors/error.js';
import type { Action } from '../action.js';
import { groupCodes } from '../aggregate/group-codes.js';
import type { Batch } from '../bound.js';
import { encodeKeys, type SortKey } from '../sort/keys.js';
import { partition } from '../sort/partition.js';
import { sortRows } from '../sort/sort-rows.js';
import { type SortedShards, sortShards } from '../sort/sort-shards.js';
import type { BoundWindow } from '../window/bound-window.js';
import { keysOf } from '../window/sorted-window.js';

/** Codes that rise with the keys, none of them unused. */
async function denseRanks(keys: readonly SortKey[], rows: number, action: Action): Promise<Codes> {
  const columns = keys.map(({ column }) => column);
  const coded = await groupCodes(columns, rows, action);
  if (keys.length === 0) return coded;
  const firsts = await action.run(firstRows(coded));
  const distinct: SortKey[] = [];
  for (const key of keys) distinct.push({ ...key, column: await action.run(takeRows(key.column, [firsts])) });
  const [rankOf, used] = [
    new Int32Array(coded.count),
    new Column(INTEGER, [{ values: takeIntegers(coded.codes, firsts) }]),
  ];
  const reorder = await sortRows(distinct, action);
  let count = 0;
  for (const { values } of (reorder ? await action.run(reorder(used)) : used).chunks) {
    for (const code of values as Int32Array) rankOf[code] = count++;
  }
  return { codes: takeIntegers(rankOf, coded.codes), count };
}

/**
 * A window's rows as a panel has them: by ascending id, each with the position of its time in one calendar. They are
 * sorted in shards, as every window's are, because the results must go back to the rows' own order. One list of rows
 * from `orderByIdAndTime`, as a bound frame uses, made that a third slower for sorted and for shuffled rows.
 */
export async function asPanel(
  window: BoundWindow,
  batch: Batch,
): Promise<{ sorted: SortedShards; calendar: Chunk; timeIndexes: Int32Array[] }> {
  const [{ action, table }, { groups, order }] = [batch, await keysOf(window, batch)];
  const ids = await denseRanks(
    groups.map((column) => ({ ...ASCENDING, column })),
    table.numRows,
    action,
  );
  const times = await denseRanks(order, table.numRows, action);
  const column = new Column(INTEGER, [{ values: times.codes }]);
  const sorted = await sortShards(
    await action.run(partition(ids, true)),
    encodeKeys([{ ...ASCENDING, column }]),
    action,
  );
  const unsorted = await action.run(sorted.shards.split(column, toNumbers));
  const timeIndexes: Int32Array[] = [];
  for (const [shard, { rows, edges }] of sorted.orders.entries()) {
    timeIndexes.push(new Int32Array(rows ? takeFloats(unsorted[shard], rows) : unsorted[shard]));
    const duplicate = edges?.subarray(0, -1).indexOf(0) ?? -1;
    if (duplicate >= 0) {
      const { codes, starts } = sorted.groups[shard];
      const id = codes[starts.findLastIndex((start) => start <= duplicate)];
      const row = ids.codes.findIndex((code, at) => code === id && times.codes[at] === timeIndexes[shard][duplicate]);
      const cells = [...groups, ...order.map((key) => key.column)].map((key) =>
        String(cellTexts(key.slice(row, row + 1))),
      );
      throw new QuantframeError('DUPLICATE_ROW', `Two rows have the partition and order ${cells.join(', ')}.`);
    }
    await action.pause();
  }
  return { sorted, calendar: { values: countUp(times.count) }, timeIndexes };
}
