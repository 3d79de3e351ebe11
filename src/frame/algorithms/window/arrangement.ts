import type { Column } from '../../../column/column.js';
import type { Action } from '../../action.js';
import type { Batch } from '../../bind/bound.js';
import type { BoundWindow } from '../../bind/window.js';
import { groupCodes } from '../aggregate/group-codes.js';
import { encodeKeys, type SortKey } from '../sort/keys.js';
import { partition, ungrouped } from '../sort/partition.js';
import { consecutivePieces } from '../sort/pieces.js';
import { type Arrangement, arrange } from '../sort/sort-pieces.js';

/** The values of a window's keys. */
export async function keysOf(
  { keys, order }: BoundWindow,
  batch: Batch,
): Promise<{ groups: Column[]; order: SortKey[] }> {
  const groups = await batch.columns(keys);
  return { order: groups.splice(keys.length - order.length).map((column, i) => ({ ...order[i], column })), groups };
}

const MOST_REMEMBERED = 3;
const arrangements = new WeakMap<Action, { signature: unknown[]; arrangement: Arrangement }[]>();

/** A window's rows in order. Functions over the same keys share one sort within an action. */
export async function arrangementOf(window: BoundWindow, batch: Batch): Promise<Arrangement> {
  const [{ action, table }, { groups, order }] = [batch, await keysOf(window, batch)];
  const signature = [table.numRows, ...groups, ...order.flatMap((key) => [key.descending, key.nullsFirst, key.column])];
  const recent = arrangements.get(action) ?? [];
  const known = recent.find(
    (entry) => entry.signature.length === signature.length && entry.signature.every((part, i) => part === signature[i]),
  );
  if (known) return known.arrangement;
  const arrangement = await arrangeBy(groups, order, table.numRows, action);
  arrangements.set(action, [{ signature, arrangement }, ...recent].slice(0, MOST_REMEMBERED));
  return arrangement;
}

/** Rows in groups, each in order. */
export async function arrangeBy(groups: readonly Column[], order: readonly SortKey[], rows: number, action: Action) {
  const parts =
    groups.length > 0
      ? await action.run(partition(await groupCodes(groups, rows, action)))
      : ungrouped(consecutivePieces([rows]));
  return arrange(parts, encodeKeys(order), action);
}
