import type { Column } from '../../column/column.js';
import type { Action } from '../action.js';
import type { Batch } from '../bind/bound.js';
import type { BoundWindow } from '../bind/window.js';
import type { Arrangement, SortKey } from './arrange.js';
import { arrangeBy } from './run-window.js';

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
