import type { Field } from '../../data/data-type.js';
import type { Condition } from '../../data/source.js';
import { resolveName } from '../../expr/names.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { maxTime } from '../../runtime/panel/times.js';
import type { FrameOptions } from '../frame-options.js';
import { cellReader } from '../rows/cells.js';
import type { Id } from '../rows/ids.js';
import { renumbered } from '../rows/renumber.js';
import type { Rows } from '../rows/rows.js';
import { rowsOfTable } from '../source.js';
import { checkedCondition, testOf } from './conditions.js';
import { StoreReader } from './reader.js';
import type { Absent, Remote } from './remote.js';
import { RowCache } from './row-cache.js';
import type { Store, StoreHead } from './store.js';
import { subsetConditions } from './subset.js';

/** The first time that a condition lets through, if it is a lower bound on the time. */
function lowerBound(condition: Condition, time: Field): StoredTime | undefined {
  if (condition.column !== time.name || (condition.operator !== '>=' && condition.operator !== '>')) return undefined;
  const bound = cellReader(time)(condition.value) as StoredTime;
  if (condition.operator === '>=') return bound;
  return typeof bound === 'bigint' ? bound + 1n : time.type.kind === 'float' ? undefined : bound + 1;
}

async function loadSubset(reader: StoreReader, signal: AbortSignal): Promise<{ rows: Rows; remote: Remote }> {
  const { options, head } = reader;
  const names = head.schema.map(({ name }) => name);
  const none: Condition[] = [{ column: resolveName(options.id, names), operator: 'in', values: [] }];
  const { schema } = options.transform ? await reader.read(names, none, signal) : head;
  const subset = options.subset ? subsetConditions(options.subset).map((c) => checkedCondition(c, schema)) : none;
  const matching = await rowsOfTable(await reader.read(names, subset, signal), options);
  const { layout, ids, lengths } = matching;

  const bounds = subset.filter((condition) => lowerBound(condition, layout.time) !== undefined);
  const since = bounds.map((c) => lowerBound(c, layout.time) as StoredTime).reduce(maxTime, -Infinity);
  const onId = subset.filter(({ column }) => column === layout.id.name).map((c) => testOf(c, layout.id));
  const statistics = await reader.statistics(layout, [], signal);
  const onOthers = subset.length > bounds.length + onId.length;
  const recent = onOthers && bounds.length > 0 ? await reader.statistics(layout, bounds, signal) : statistics;
  // Time-series functions need every row of a series, so an id of which only some rows match is left to the store.
  const held = (id: Id): number => lengths[ids.positionOf(id)] ?? 0;
  const incomplete = new Set(onOthers ? [...recent].flatMap(([id, { rows }]) => (held(id) < rows ? [id] : [])) : []);
  const heldFrom = (id: Id): StoredTime => (incomplete.has(id) || !onId.every((test) => test(id)) ? Infinity : since);

  const absent = new Map<Id, Absent>();
  for (const [id, extent] of statistics) {
    const rows = extent.rows - (incomplete.has(id) ? 0 : held(id));
    if (rows > 0) absent.set(id, { ...extent, rows, heldFrom: heldFrom(id) });
  }
  const whole = ids.list.filter((id) => !incomplete.has(id));
  const remote = { cache: new RowCache(reader, options.cacheBytes), heldFrom, absent };
  return { rows: whole.length < ids.list.length ? renumbered(matching, whole) : matching, remote };
}

/** Whether a frame leaves rows in its store, and so goes on reading it after a load. */
export function isPartial({ subset, storage }: FrameOptions): boolean {
  return Boolean(subset) || storage === 'read-through';
}

/** The rows that a frame keeps of a version of its store, and what it knows of the rest. */
export async function loadStore(
  frame: string,
  store: Store,
  head: StoreHead,
  options: FrameOptions,
  signal: AbortSignal,
): Promise<{ rows: Rows; remote?: Remote }> {
  const reader = new StoreReader(frame, store, head, options);
  if (isPartial(options)) return loadSubset(reader, signal);
  return { rows: await rowsOfTable((await reader.readAll(signal)).table, options) };
}
