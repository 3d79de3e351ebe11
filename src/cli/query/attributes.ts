import { DataFrame } from '../../api/frame/data-frame.js';
import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { ranksOf } from '../../data/ranks.js';
import { Table } from '../../data/table.js';
import { take } from '../../data/take.js';
import { QuantframeError } from '../../errors/error.js';
import { DATA_FILES } from '../../io/input/file-names.js';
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
  { encoding, decimal, dates, missing }: SeriesOptions,
): Promise<FileTable[]> {
  const sources = paths.flatMap((path) => openInput({ path }, DATA_FILES).sources);
  return readFiles(sources, { encoding, decimal, dates, missing }, readBinary);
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

/** A table of attributes, ready to be joined by id. */
export class Attributes {
  /** A remark on the ids that it has no row for, if there are any. */
  readonly warning: string | undefined;
  /** For each row, its id as the series spell it, if they have it. */
  readonly #ids: Column;
  readonly #columns: readonly [string, Column][];

  constructor(file: FileTable, ids: Column) {
    const { distinct } = ranksOf(flatten(ids));
    const known = new Column(ids.type, [distinct]).toValues();
    const key = keyColumn(file, known);
    const positions = new Map(known.map((id, position) => [keyOf(id), position]));
    const seen = new Set<string>();
    const found = Int32Array.from(file.table.column(key).toValues(), (id, row) => {
      if (id === null) return -1;
      if (seen.has(keyOf(id))) throw rowError('DUPLICATE_KEY', file, row, `${quoted(String(id))} has a row already.`);
      seen.add(keyOf(id));
      return positions.get(keyOf(id)) ?? -1;
    });
    this.#ids = new Column(ids.type, [take(distinct, found)]);
    this.#columns = [...file.table.columns].filter(([name]) => name !== key);
    const matched = new Set(found);
    const absent = known.filter((_, position) => !matched.has(position));
    const listed = `${absent.slice(0, 5).join(', ')}${absent.length > 5 ? ` and ${absent.length - 5} more` : ''}`;
    this.warning = absent.length > 0 ? `${file.name} has no row for ${listed}.` : undefined;
  }

  /** The table with the attributes of each row's id. A column that it has already stays as it is. */
  async addTo(table: Table, id: string): Promise<Table> {
    const added = this.#columns.filter(([name]) => !findName(name, table.columnNames));
    if (added.length === 0) return table;
    // Only the ids go through the join, which keeps their order, so that no other column is copied.
    const [left, right] = [new Table([[id, table.column(id)]]), new Table([[id, this.#ids], ...added])];
    const joined = await DataFrame.from(left).join(DataFrame.from(right), id, 'left').collect();
    return new Table([...table.columns, ...[...joined.columns].slice(1)]);
  }
}

/** The table with the columns of each of `attributes`. */
export async function withAttributes(table: Table, id: string, attributes: readonly Attributes[]): Promise<Table> {
  let rows = table;
  for (const more of attributes) rows = await more.addTo(rows, id);
  return rows;
}
