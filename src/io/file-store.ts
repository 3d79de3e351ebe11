import { Table } from '../data/table.js';
import { checkArity } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { filterTable } from '../store/external/conditions.js';
import type { Store } from '../store/external/store.js';
import { DATA_FILES } from './input/file-names.js';
import { openInput } from './input/input.js';
import { checkSeriesOptions, type SeriesOptions } from './series/options.js';
import { readSeriesTable } from './series/read-series.js';

/**
 * A store over CSV, Arrow or Parquet files, or folders of them, read as `readSeries` reads them. Its version changes
 * with the files' names, sizes and times, which include the system's own time of the last change, so that a file
 * replaced by `cp -p` or `rsync -t` counts. It cannot read an earlier version.
 */
export function fileStore(paths: string | URL | readonly (string | URL)[], options: SeriesOptions = {}): Store {
  checkArity('fileStore', arguments, 2);
  checkSeriesOptions('fileStore', options);
  const inputs = [paths].flat().map((path) => ({ path }));
  const name = [paths].flat().join(', ');
  const versionNow = (): string =>
    JSON.stringify(openInput(inputs, DATA_FILES).sources.map((s) => [s.name, s.size, s.modified, s.changed]));
  // A load asks for the head and then reads, and should parse the files once. Nothing else keeps the table alive.
  let last: { version: string; schema: Table['schema']; table: WeakRef<Table> } | undefined;
  const load = async (): Promise<{ version: string; table: Table }> => {
    const version = versionNow();
    const table = (last?.version === version && last.table.deref()) || (await readSeriesTable(inputs, options)).table;
    if (versionNow() !== version) throw new QuantframeError('UNREADABLE_FILE', `${name} changed while it was read.`);
    last = { version, schema: table.schema, table: new WeakRef(table) };
    return { version, table };
  };
  return {
    name,
    async head() {
      if (last?.version === versionNow()) return { version: last.version, schema: last.schema };
      const { version, table } = await load();
      return { version, schema: table.schema };
    },
    async read({ columns, conditions }) {
      const { version, table } = await load();
      const rows = filterTable(table, conditions);
      return { version, table: new Table(columns.map((column) => [column, rows.column(column)])) };
    },
  };
}
