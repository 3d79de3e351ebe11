// npm run test:interop. Files go both ways between the built package and pyarrow, pandas, Polars and DuckDB.
// The script forbids eval, as a strict Content Security Policy does.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { Table } from 'quantframe';
import { readArrow, readParquet, toArrowIpc, toParquet } from 'quantframe/io';
import { temporaryFolder } from '../../support/temporary-folder.js';

const folder = temporaryFolder();

const peers = (...args) =>
  execFileSync(process.env.PYTHON ?? 'python3', [join(import.meta.dirname, 'peers.py'), ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: ['ignore', 'pipe', 'inherit'],
  });

// Apache's own test files, where they are at hand.
const published = ['../shared/data/arrow', '../shared/data/parquet']
  .filter(existsSync)
  .flatMap((where) => readdirSync(where).map((file) => join(where, file)))
  .filter((path) => /\.(arrow_file|stream|parquet)$/.test(path));

const read = async (path) => (await (path.endsWith('.parquet') ? readParquet : readArrow)({ path })).collect();
const PARSERS = { string: String, bigint: BigInt, timestamp: BigInt };

/** Stored values rather than cells, since a Date has no nanoseconds. */
function stored(column) {
  const cells = [...column];
  if (column.type.kind === 'string') return cells;
  return column.chunks.flatMap(({ values }) => [...values]).map((value, row) => (cells[row] === null ? null : value));
}

for (const [path, columns] of Object.entries(JSON.parse(peers('write', folder, ...published)))) {
  test(`reads ${basename(path)} as pyarrow does`, async () => {
    const table = await read(path);
    assert.deepEqual(
      table.columnNames,
      columns.map(([name]) => name),
    );
    for (const [name, expected] of columns) {
      const column = table.column(name);
      // A frame reads nothing from a partition without rows, and so has nothing to refuse.
      if (!expected && table.numRows === 0) assert.deepEqual([...column], []);
      else if (!expected) {
        assert.throws(() => column.chunks, { code: 'UNSUPPORTED_TYPE', message: RegExp(`Column ${name} `) });
      } else {
        const parse = PARSERS[expected.type.kind] ?? Number;
        assert.deepEqual(column.type, expected.type, name);
        assert.deepEqual(
          stored(column),
          expected.cells.map((cell) => (cell === null ? null : parse(cell))),
          name,
        );
      }
    }
  });
}

test('pyarrow, Polars and DuckDB read what it writes', async () => {
  const originals = ['polars.arrows', 'pyarrow-rare.arrow', 'pyarrow-empty.parquet', 'deltas.arrow'];
  for (const original of originals) {
    const path = join(folder, original);
    const table = new Table([...(await read(path)).columns].filter(([name]) => !/^(list|struct|clock)$/.test(name)));
    writeFileSync(`${path}.out.arrow`, toArrowIpc(table));
    writeFileSync(`${path}.out.arrows`, toArrowIpc(table, { format: 'stream' }));
    writeFileSync(`${path}.out.parquet`, await toParquet(table, { rowGroupSize: 9001 }));
  }
  assert.equal(peers('check', folder).trim().split('\n').length, 3 * originals.length);
});
