import type { Column } from '../../data/column.js';
import type { Action } from '../action.js';
import { groupCodes } from '../aggregate/group-codes.js';
import type { Batch } from '../bound.js';
import { encodeKeys, type SortKey } from '../sort/keys.js';
import { partition, ungrouped } from '../sort/partition.js';
import { consecutiveShards } from '../sort/shards.js';
import { type SortedShards, sortShards } from '../sort/sort-shards.js';
import type { BoundWindow } from './bound-window.js';

/** The values of a window's keys. */
export async function keysOf(
  { keys, order }: BoundWindow,
  batch: Batch,
): Promise<{ groups: Column[]; order: SortKey[] }> {
  const groups = await batch.columns(keys);
  return { order: groups.splice(keys.length - order.length).map((column, i) => ({ ...order[i], column })), groups };
}

const MOST_REMEMBERED = 3;
const recentSorts = new WeakMap<Action, { signature: unknown[]; sorted: SortedShards }[]>();

/** A window's rows in order. Functions over the same keys share one sort within an action. */
export async function sortedWindow(window: BoundWindow, batch: Batch): Promise<SortedShards> {
  const [{ action, table }, { groups, order }] = [batch, await keysOf(window, batch)];
  const signature = [table.numRows, ...groups, ...order.flatMap((key) => [key.descending, key.nullsFirst, key.column])];
  const recent = recentSorts.get(action) ?? [];
  const known = recent.find(
    (entry) => entry.signature.length === signature.length && entry.signature.every((part, i) => part === signature[i]),
  );
  if (known) return known.sorted;
  const sorted = await sortInGroups(groups, order, table.numRows, action);
  recentSorts.set(action, [{ signature, sorted }, ...recent].slice(0, MOST_REMEMBERED));
  return sorted;
}

/** Rows in groups, each in order. */
export async function sortInGroups(groups: readonly Column[], order: readonly SortKey[], rows: number, action: Action) {
  const parts =
    groups.length > 0
      ? await action.run(partition(await groupCodes(groups, rows, action)))
      : ungrouped(consecutiveShards([rows]));
  return sortShards(parts, encodeKeys(order), action);
}
