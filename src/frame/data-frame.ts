import type { ColumnData } from '../column/column-from.js';
import type { Field } from '../column/data-type.js';
import type { PartitionSource } from '../column/source.js';
import { Table } from '../column/table.js';

/** Lazy, partitioned rows. Nothing is read until an action asks for it. */
export class DataFrame {
  readonly #source: PartitionSource;

  private constructor(source: PartitionSource) {
    this.#source = source;
  }

  /** A frame over a table, or over a copy of typed or plain arrays. */
  static from(data: Table | Readonly<Record<string, ColumnData>>): DataFrame {
    const table = data instanceof Table ? data : Table.from(data);
    return new DataFrame({ schema: table.schema, partitions: 1, numRows: table.numRows, read: () => table });
  }

  /** A frame over partitions that are read on demand. */
  static fromSource(source: PartitionSource): DataFrame {
    return new DataFrame(source);
  }

  /** The names and types of the columns. */
  get schema(): readonly Field[] {
    return this.#source.schema;
  }

  /** Reads every row. */
  async collect(): Promise<Table> {
    const request = { columns: this.schema.map(({ name }) => name), conditions: [] };
    const tables = [];
    for (let i = 0; i < this.#source.partitions; i++) tables.push(await this.#source.read(i, request));
    return Table.concat(this.schema, tables);
  }
}
