import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { DataFrame, Table } from '../../../../dist/index.js';
import { toParquet } from '../../../../dist/io.js';

const folder = mkdtempSync(join(tmpdir(), 'quantframe-duckdb-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

const TEXTS = ['', 'a', 'A', 'é', '\uffff', '😀', '__proto__'];
const CELLS = {
  text: (n) => TEXTS[n] ?? `t${n}`,
  small: (n) => n - 2,
  float: (n) => (n - 2) / 4,
  long: (n) => (n % 2 ? 1n : -1n) * 2n ** 62n + BigInt(n),
  flag: (n) => n % 2 === 0,
  time: (n) => new Date((n - 2) * 864e5),
};

/** Generated columns of every type, with `spread` distinct values, in partitions that have their own dictionaries. */
function generate({ rows, seed, spread, gaps, partitions }) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const part = (index) => {
    const [first, end] = [index, index + 1].map((edge) => Math.floor((rows * edge) / partitions));
    // A first row that is cut off again gives each column its type.
    const column = (cell) =>
      Array.from({ length: end - first + 1 }, (_, row) =>
        row > 0 && random() < gaps ? null : cell(Math.floor(random() * spread)),
      );
    const columns = Object.entries(CELLS).map(([name, cell]) => [name, column(cell)]);
    const place = new Int32Array(end - first + 1).map((_, row) => first + row - 1);
    return Table.from({ place, ...Object.fromEntries(columns) }).slice(1);
  };
  return Array.from({ length: partitions }, (_, index) => part(index));
}

/** Arbitrary tables, and a way to give one to both DuckDB and a DataFrame. */
export function tablesOf(database) {
  const table = (sizes) =>
    fc.record({
      rows: fc.noBias(fc.integer(sizes)),
      seed: fc.nat(),
      spread: fc.constantFrom(...(sizes.min > 0 ? [40, 50_000] : [1, 3, 9, 40])),
      gaps: fc.constantFrom(0, 0.2),
      partitions: fc.integer({ min: 1, max: 3 }),
    });
  async function load(name, recipe) {
    const [parts, file] = [generate(recipe), join(folder, `${name}.parquet`)];
    const frame = DataFrame.fromSource({ schema: parts[0].schema, partitions: parts.length, read: (at) => parts[at] });
    writeFileSync(file, await toParquet(await frame.collect()));
    await database.run(`create or replace table ${name} as from read_parquet($file)`, { file });
    return frame;
  }
  return { table, load };
}

function isSame(ours, theirs) {
  if (typeof ours !== 'number' || theirs === null) return ours?.valueOf() === theirs?.valueOf();
  return Math.abs(ours - Number(theirs)) <= 1e-9 * Math.max(Math.abs(ours), 1);
}

/** Requires equal rows, in the same order. Only floats may differ, by their rounding. */
export function compareRows(ours, theirs, sql) {
  assert.equal(ours.length, theirs.length, sql);
  const row = ours.findIndex((cells, at) => !cells.every((cell, i) => isSame(cell, theirs[at][i])));
  if (row >= 0) assert.deepEqual(ours[row], theirs[row], `Row ${row} of ${sql}: ${ours[row]} against ${theirs[row]}`);
}
