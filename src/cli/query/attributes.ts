import { Column } from '../../column/column.js';
import { flatten } from '../../column/flatten.js';
import { ranksOf } from '../../column/ranks.js';
import { Table } from '../../column/table.js';
import { take } from '../../column/take.js';
import { QuantframeError } from '../../errors/error.js';
import { openInput } from '../../io/input/input.js';
import { quoted } from '../../io/input/messages.js';
import { findName, idRank } from '../../io/input/names.js';
import { readBinary } from '../../io/series/binary.js';
import { type FileTable, rowError } from '../../io/series/file-table.js';
import type { SeriesOptions } from '../../io/series/options.js';
import { readFiles } from '../../io/series/read-files.js';

/** Reads tables that have a row for each id, such as sectors. */
export function readAttributes(
  paths: readonly string[],
  { encoding, decimal, dates }: SeriesOptions,
): Promise<FileTable[]> {
  const sources = paths.flatMap((path) => openInput({ path }, /\.(csv|tsv)$/i).sources);
  return readFiles(sources, { encoding, decimal, dates }, readBinary);
}

/** Lists of stocks often write AAPL as $AAPL. */
const keyOf = (id: unknown): string => String(id).replace(/^\$/, '');

/** The column that has the most of the ids. In a tie, one with a name like Ticker wins. */
function keyColumn({ name: path, table }: FileTable, ids: readonly unknown[]): string {
  const wanted = new Set(ids.map(keyOf));
  const scored = table.schema
    .filter(({ name, type }) => type.kind === 'string' || idRank(name) >= 0 || name === table.columnNames[0])
    .map(({ name }) => ({
      name,
      found: new Set(
        table
          .column(name)
          .toValues()
          .map(keyOf)
          .filter((key) => wanted.has(key)),
      ).size,
    }))
    .sort((a, b) => b.found - a.found || Number(idRank(b.name) >= 0) - Number(idRank(a.name) >= 0));
  if (scored[0]?.found > 0 || (scored[0] && ids.length === 0)) return scored[0].name;
  throw new QuantframeError('NO_MATCH', `No column of ${path} has any of the ids, such as ${quoted(String(ids[0]))}.`);
}

/** A table of attributes, ready to be looked up by id. */
export class Attributes {
  /** A remark on the ids that it has no row for, if there are any. */
  readonly warning: string | undefined;
  readonly #file: FileTable;
  readonly #key: string;
  readonly #rows = new Map<string, number>();

  constructor(file: FileTable, ids: Column) {
    const distinct = new Column(ids.type, [ranksOf(flatten(ids)).distinct]).toValues();
    this.#file = file;
    this.#key = keyColumn(file, distinct);
    for (const [row, id] of file.table.column(this.#key).toValues().entries()) {
      if (id === null) continue;
      if (this.#rows.has(keyOf(id)))
        throw rowError('DUPLICATE_KEY', file, row, `${quoted(String(id))} has a row already.`);
      this.#rows.set(keyOf(id), row);
    }
    const absent = distinct.filter((id) => !this.#rows.has(keyOf(id)));
    const listed = `${absent.slice(0, 5).join(', ')}${absent.length > 5 ? ` and ${absent.length - 5} more` : ''}`;
    this.warning = absent.length > 0 ? `${file.name} has no row for ${listed}.` : undefined;
  }

  /** The table with the attributes of each row's id. A column that it has already stays as it is. */
  addTo(table: Table, id: string): Table {
    let rows: Int32Array | undefined;
    const findRows = (): Int32Array => {
      const { ranks, distinct } = ranksOf(flatten(table.column(id)));
      const found = Int32Array.from(
        new Column(table.column(id).type, [distinct]),
        (one) => this.#rows.get(keyOf(one)) ?? -1,
      );
      return ranks.map((rank) => found[rank]);
    };
    const added = [...this.#file.table.columns]
      .filter(([name]) => name !== this.#key && !findName(name, table.columnNames))
      .map(
        ([name, column]) =>
          [name, new Column(column.type, () => [take(flatten(column), (rows ??= findRows()))], table.numRows)] as const,
      );
    return new Table([...table.columns, ...added]);
  }
}
