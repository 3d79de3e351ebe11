import { LruMap } from '../../data/lru-map.js';
import type { Condition } from '../../data/source.js';
import { Table } from '../../data/table.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { concatEdits, type Edits, editBytes, filterEdits, takeEdits } from '../rows/edits.js';
import type { Id } from '../rows/ids.js';
import { readChange } from '../rows/read-change.js';
import type { Layout } from '../rows/rows.js';
import { valueOfTime } from './conditions.js';
import type { StoreReader } from './reader.js';

/** A range of times, with both ends in it. An open end is infinite. */
interface TimeRange {
  readonly from: StoredTime;
  readonly to: StoredTime;
}

interface Entry extends TimeRange {
  readonly columns: readonly string[];
  readonly edits: Edits;
}

function conditionsFor({ id, time }: Layout, ids: readonly Id[], { from, to }: TimeRange): Condition[] {
  const conditions: Condition[] = [{ column: id.name, operator: 'in', values: ids }];
  if (from > -Infinity) conditions.push({ column: time.name, operator: '>=', value: valueOfTime(time, from) });
  if (to < Infinity) {
    // A Date cannot name a time within a millisecond, so the range runs on to the next.
    const value = valueOfTime(time, to);
    const finer = time.type.kind === 'timestamp' && /[un]s/.test(time.type.unit);
    conditions.push({ column: time.name, operator: '<=', value: finer ? new Date(Number(value) + 1) : value });
  }
  return conditions;
}

/** Fetches rows from one version of a store, and keeps those of the most recently used ids within a budget. */
export class RowCache {
  readonly #entries: LruMap<Entry, Id>;

  constructor(
    readonly reader: StoreReader,
    budget: number = 2 ** 26,
  ) {
    this.#entries = new LruMap(budget, ({ edits }) => editBytes(edits));
  }

  get bytes(): number {
    return this.#entries.used;
  }

  /** Some ids' rows in a range, as edits that add them. `layout` has only the columns that are wanted. */
  async fetch(layout: Layout, ids: readonly Id[], range: TimeRange, signal: AbortSignal): Promise<Edits> {
    const columns = layout.fields.map(({ name }) => name);
    const entries = new Map<Id, Entry>();
    for (const id of ids) {
      const known = this.#entries.get(id);
      const covers = known && known.from <= range.from && known.to >= range.to;
      if (covers && columns.every((name) => known.columns.includes(name))) entries.set(id, known);
    }
    const missing = ids.filter((id) => !entries.has(id));
    if (missing.length > 0) {
      const table = await this.reader.read(columns, conditionsFor(layout, missing, range), signal);
      const wanted = [layout.id.name, layout.time.name, ...columns].map((name) => [name, table.column(name)] as const);
      const all = readChange(layout, { upsert: new Table(wanted) });
      const rowsById = new Map(missing.map((id): [Id, number[]] => [id, []]));
      for (let row = 0; row < all.ids.length; row++) rowsById.get(all.ids[row])?.push(row);
      for (const [id, rows] of rowsById) entries.set(id, { ...range, columns, edits: takeEdits(all, rows) });
    }
    for (const [id, entry] of entries) this.#entries.set(id, entry);
    const edits = concatEdits(Array.from(entries.values(), (entry) => entry.edits));
    return filterEdits(edits, (edit) => edits.times[edit] >= range.from && edits.times[edit] <= range.to);
  }
}
