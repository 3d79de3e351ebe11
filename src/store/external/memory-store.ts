import { Table } from '../../data/table.js';
import type { Collectable } from '../frame-options.js';
import { tableFrom } from '../source.js';
import type { Offsets } from '../streams/stream.js';
import { filterTable } from './conditions.js';
import type { Store, StoreAnswer, StoreHead, StoreRequest } from './store.js';

const VERSIONS_KEPT = 8;

/** A store that holds its rows in this process. It can read its last eight versions. */
export class MemoryStore implements Store {
  readonly name = 'the memory store';
  readonly #versions = new Map<string, Collectable>();
  #count = 0;
  #offsets: Offsets | undefined;

  constructor(rows: Collectable, offsets?: Offsets) {
    this.replace(rows, offsets);
  }

  /** Makes a new version. `offsets` says how much of a stream is in it. */
  replace(rows: Collectable, offsets?: Offsets): void {
    this.#versions.set(String(++this.#count), rows);
    this.#versions.delete(String(this.#count - VERSIONS_KEPT));
    this.#offsets = offsets;
  }

  async head(): Promise<StoreHead> {
    const version = String(this.#count);
    const offsets = this.#offsets;
    return { schema: (await this.#table(version)).schema, version, offsets };
  }

  async read({ columns, conditions, version: wanted }: StoreRequest): Promise<StoreAnswer> {
    const version = this.#versions.has(wanted) ? wanted : String(this.#count);
    const table = filterTable(await this.#table(version), conditions);
    return { table: new Table(columns.map((name) => [name, table.column(name)])), version };
  }

  async #table(version: string): Promise<Table> {
    const table = await tableFrom(this.#versions.get(version) as Collectable);
    if (this.#versions.has(version)) this.#versions.set(version, table);
    return table;
  }
}
