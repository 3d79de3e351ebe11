// Partitioned folders from pyarrow, Polars and DuckDB, and pandas' indexes and periods.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { readArrow, readParquet } from 'quantframe/io';
import { temporaryFolder } from '../../support/temporary-folder.js';

const folder = temporaryFolder();
const script = ['-W', 'ignore', join(import.meta.dirname, 'datasets.py'), folder];
const written = execFileSync(process.env.PYTHON ?? 'python3', script, { encoding: 'utf8' });

/** A cell as pandas writes it in JSON. */
const plain = (cell) =>
  cell instanceof Date ? cell.toISOString().slice(0, -1) : typeof cell === 'bigint' ? Number(cell) : cell;

for (const [name, expected] of Object.entries(JSON.parse(written))) {
  test(`reads ${name} as its writer does`, async () => {
    const frame = await (name.endsWith('.feather') ? readArrow : readParquet)(join(folder, name));
    const rows = (await frame.collect()).toRows().toSorted((a, b) => a.x - b.x);
    assert.deepEqual(
      rows.map((row) => Object.entries(row).map(([key, cell]) => [key, plain(cell)])),
      expected.map(Object.entries),
    );
  });
}
