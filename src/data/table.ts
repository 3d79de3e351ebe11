import { limitArguments } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { suggest } from '../errors/suggest.js';
import { Column, rowsBetween } from './column.js';
import { type ColumnData, columnFrom } from './column-from.js';
import { type Field, typeName, type Value } from './data-type.js';
import { formatTable } from './format.js';
import { FreezableMap } from './freeze.js';

/** A row whose columns are not known to the compiler. */
export type Row = Record<string, Value>;

type SerializedCell<T> = T extends bigint ? string : T;

/** A row as `toJSON` gives it. */
export type SerializedRow<R> = { [K in keyof R]: SerializedCell<R[K]> };

/** Named columns of equal length: what every query and action returns. It never changes. */
export class Table<R = Row> {
  readonly numRows: number;
  /** The columns by name, in order. */
  readonly columns: ReadonlyMap<string, Column>;

  constructor(columns: Iterable<readonly [string, Column]>, numRows?: number) {
    const byName = new FreezableMap<string, Column>();
    for (const [name, column] of columns) {
      if (byName.has(name)) throw new QuantframeError('DUPLICATE_COLUMN', `Two columns are named ${name}.`);
      numRows ??= column.length;
      if (column.length !== numRows) {
        const other = byName.size > 0 ? `column ${[...byName.keys()][0]}` : 'the table';
        throw new QuantframeError(
          'BAD_COLUMN',
          `Column ${name} has ${column.length} rows, but ${other} has ${numRows}.`,
        );
      }
      byName.set(name, column);
    }
    this.columns = Object.freeze(byName);
    this.numRows = numRows ?? 0;
    Object.freeze(this);
  }

  /** A table with a copy of each array. */
  static from(data: Readonly<Record<string, ColumnData>>): Table {
    // A Map, a promise or a frame has no keys of its own, and must not pass for no columns.
    const hasColumns = ((data as object)?.constructor ?? Object).name === 'Object' || Object.keys(data).length > 0;
    if (typeof data !== 'object' || data === null || Array.isArray(data) || !hasColumns) {
      const remedy = Array.isArray(data) ? ' For a list of rows, use DataFrame.fromRows.' : '';
      const wanted = 'Give an object with an array for each column: { id: […], date: […] }.';
      throw new QuantframeError('BAD_COLUMN', wanted + remedy);
    }
    return new Table(Object.entries(data).map(([name, cells]) => [name, columnFrom(name, cells)]));
  }

  /** The rows of several tables in turn, sharing their storage. Each must have the columns of `schema`. */
  static concat(schema: readonly Field[], tables: readonly Table<unknown>[]): Table {
    const numRows = tables.reduce((sum, table) => sum + table.numRows, 0);
    const join = ({ name, type }: Field): [string, Column] => {
      const parts = tables.map((table) => (table as Table).column(name));
      const odd = parts.find((part) => typeName(part.type) !== typeName(type));
      if (!odd) return [name, new Column(type, () => parts.flatMap((part) => part.chunks), numRows)];
      throw new QuantframeError('TYPE_MISMATCH', `Column ${name} is both ${typeName(type)} and ${typeName(odd.type)}.`);
    };
    return new Table(schema.map(join), numRows);
  }

  /** The names of the columns, in order. */
  get columnNames(): string[] {
    return [...this.columns.keys()];
  }

  /** The names and types of the columns, in order. */
  get schema(): Field[] {
    return Array.from(this.columns, ([name, { type }]) => ({ name, type }));
  }

  /** One column, by its exact name. */
  column<K extends keyof R & string>(name: K): Column<R[K]> {
    const column = this.columns.get(name);
    if (column) return column as Column<unknown> as Column<R[K]>;
    throw new QuantframeError('UNKNOWN_COLUMN', `There is no column ${name}. ${suggest(name, this.columnNames)}`);
  }

  /** Rows `start` up to `end`, sharing storage. Negative positions count from the end. */
  slice(start = 0, end = this.numRows): Table<R> {
    const columns = Array.from(this.columns, ([name, column]) => [name, column.slice(start, end)] as const);
    return new Table(columns, rowsBetween(start, end, this.numRows)[1]);
  }

  /** One object for each row, with null for missing values. */
  toRows(): R[] {
    const names = this.columnNames;
    const rows = new Array(this.numRows);
    // A copy of this has every name as its own property, so that even __proto__ is assigned like any other.
    const blank = Object.fromEntries(names.map((name) => [name, null]));
    const inherits = names.some((name) => name in {});
    // Short lists of cells die young, which costs the garbage collector far less.
    for (let from = 0; from < rows.length; from += 1024) {
      const columns = Array.from(this.columns.values(), (column) => column.slice(from, from + 1024).toValues());
      for (let row = from; row < Math.min(from + 1024, rows.length); row++) {
        const cells: Row = inherits ? { ...blank } : {};
        for (let i = 0; i < names.length; i++) cells[names[i]] = columns[i][row - from];
        rows[row] = cells;
      }
    }
    return rows;
  }

  /** The rows, for `JSON.stringify`. A bigint becomes its digits as text, since `JSON.parse` would round a number. */
  toJSON(): SerializedRow<R>[] {
    const rows = this.toRows() as Row[];
    for (const { name } of this.schema.filter(({ type }) => type.kind === 'bigint')) {
      for (const row of rows) if (row[name] !== null) row[name] = String(row[name]);
    }
    return rows as SerializedRow<R>[];
  }

  /** An aligned text table. A longer one shows its first and last rows. */
  toString(maxRows = 20): string {
    return formatTable(this.columns, this.numRows, maxRows);
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  static {
    // JSON.stringify passes toJSON a key.
    limitArguments(Table.prototype, { slice: 2, toString: 1, toJSON: 1 });
    limitArguments(Table, {});
  }
}
