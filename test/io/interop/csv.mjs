// npm run test:interop. CSV goes both ways between the built package and pyarrow, Polars and DuckDB.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Table } from 'quantframe';
import { readCsv, readParquet, toCsv } from 'quantframe/io';
import { temporaryFolder } from '../../support/temporary-folder.js';

const folder = temporaryFolder();

const table = Table.from({
  id: ['0700', 'NA', 'a, "b"\nc', 'Žluť 株', null],
  day: ['2024-03-11', '1969-12-31', null, '2024-02-29', '2024-03-12'].map((text) => text && new Date(text)),
  at: ['2024-03-11T09:30:00.25Z', '1969-12-31T23:59:59Z', null, '2024-07-01', '2024-03-12'].map(
    (text) => text && new Date(text),
  ),
  x: [0.1 + 0.2, -1e-300, 1e21, null, -Infinity],
  big: [9007199254740993n, null, -1n, 0n, 2n ** 63n - 1n],
  flag: [true, false, null, true, false],
});
writeFileSync(join(folder, 'ours.csv'), toCsv(table));
execFileSync(process.env.PYTHON ?? 'python3', [join(import.meta.dirname, 'csv-peers.py'), join(folder, 'ours.csv')]);
const rowsOf = async (reader, name) => (await (await reader({ path: join(folder, name) })).collect()).toRows();

for (const peer of ['pyarrow', 'polars', 'duckdb']) {
  test(`${peer} reads our CSV`, async () =>
    assert.deepEqual(await rowsOf(readParquet, `${peer}.parquet`), table.toRows()));
  test(`reads the CSV of ${peer}`, async () => assert.deepEqual(await rowsOf(readCsv, `${peer}.csv`), table.toRows()));
}
