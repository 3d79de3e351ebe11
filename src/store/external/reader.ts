import type { Condition } from '../../data/source.js';
import type { Table } from '../../data/table.js';
import { resolveName } from '../../expr/names.js';
import type { SeriesExtent } from '../../runtime/panel/extents.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import type { FrameOptions } from '../frame-options.js';
import type { Id } from '../rows/ids.js';
import { readColumn } from '../rows/read-change.js';
import type { Layout } from '../rows/rows.js';
import { tableFrom } from '../source.js';
import { filterTable } from './conditions.js';
import { StoreMoved } from './moved.js';
import type { Store, StoreAnswer, StoreHead, StoreRequest } from './store.js';

/** Reads one version of a store for one frame. */
export class StoreReader {
  readonly #names: string[];

  constructor(
    readonly frame: string,
    readonly store: Store,
    readonly head: StoreHead,
    readonly options: FrameOptions,
  ) {
    this.#names = head.schema.map(({ name }) => name);
  }

  /** All rows, of whichever version the store gives. One read is consistent with itself. */
  async readAll(signal: AbortSignal): Promise<StoreAnswer> {
    const { table, version } = await this.store.read(this.#request(this.#names, [], signal));
    return { table: await tableFrom(table, this.options.transform), version };
  }

  /** Exactly the rows that pass the conditions, with at least the keys and these columns. */
  async read(columns: readonly string[], conditions: readonly Condition[], signal: AbortSignal): Promise<Table> {
    const { transform } = this.options;
    const keys = this.#keys();
    // What a transform reads, and what it does to the other columns, is unknown.
    const pushed = transform ? conditions.filter(({ column }) => keys.includes(column)) : conditions;
    const wanted = transform ? this.#names : new Set([...keys, ...columns, ...conditions.map(({ column }) => column)]);
    const table = this.#checkVersion(await this.store.read(this.#request([...wanted], pushed, signal)));
    return filterTable(await tableFrom(table, transform), conditions);
  }

  /** The extent of each id, over the rows that pass the conditions. */
  async statistics(
    { id, time }: Layout,
    conditions: readonly Condition[],
    signal: AbortSignal,
  ): Promise<Map<Id, SeriesExtent>> {
    const counted =
      !this.options.transform && (await this.store.census?.(this.#request(this.#keys(), conditions, signal)));
    const table = counted ? this.#checkVersion(counted) : await this.read([], conditions, signal);
    const ids = readColumn(id, table.column(counted ? 'id' : id.name)) as Id[];
    const firsts = readColumn(time, table.column(counted ? 'first' : time.name)) as StoredTime[];
    const lasts = counted ? (readColumn(time, table.column('last')) as StoredTime[]) : firsts;
    const counts = counted ? table.column('rows').toValues() : [];
    const statistics = new Map<Id, SeriesExtent>();
    for (let row = 0; row < ids.length; row++) {
      const extent = statistics.get(ids[row]) ?? { rows: 0, first: Infinity, last: -Infinity };
      if (extent.rows === 0) statistics.set(ids[row], extent);
      extent.rows += Number(counts[row] ?? 1);
      if (firsts[row] < extent.first) extent.first = firsts[row];
      if (lasts[row] > extent.last) extent.last = lasts[row];
    }
    return statistics;
  }

  #keys(): string[] {
    // A transform over all rows may make the keys itself.
    const { id, time, transform } = this.options;
    return [id, time].map((key) => (transform ? key : resolveName(key, this.#names)));
  }

  #request(columns: readonly string[], conditions: readonly Condition[], signal: AbortSignal): StoreRequest {
    const [id, time] = this.#keys();
    return { id, time, columns, conditions, version: this.head.version, signal };
  }

  #checkVersion({ table, version }: StoreAnswer): Table {
    if (version === this.head.version) return table;
    throw new StoreMoved(this.frame, this.store);
  }
}
