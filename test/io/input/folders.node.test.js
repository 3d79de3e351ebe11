import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { col, Table } from '../../../src/index.js';
import { readCsv, readParquet, readSeries, toParquet } from '../../../src/io/index.js';
import { temporaryFolder } from '../../support/temporary-folder.js';

/** A folder with these files. Columns are written as Parquet. */
async function folderOf(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : await toParquet(Table.from(content)));
  }
  return folder;
}
const rowsOf = async (frame) => (await (await frame).collect()).toRows();

test('reads Hive partitions as columns, and skips what is not data', async () => {
  const folder = await folderOf({
    'year=2023/ticker=0700/part-0.parquet': { x: [1] },
    'year=2024/ticker=BRK%2FB/part-0.parquet': { x: [2] },
    'year=__HIVE_DEFAULT_PARTITION__/ticker=7203/part-0.parquet': { x: [3] },
    'year=2024/ticker=7203/.part-0.parquet': 'hidden',
    '_temporary/year=2024/part-0.parquet': 'unfinished',
    '_common_metadata.parquet': 'no rows',
    'old/part-0.parquet': { x: [9] },
  });
  expect(await rowsOf(readParquet(folder))).toEqual([
    { x: 1, year: 2023, ticker: '0700' },
    { x: 2, year: 2024, ticker: 'BRK/B' },
    { x: 3, year: null, ticker: '7203' },
  ]);
  expect(await rowsOf(readParquet(join(folder, 'year=2023')))).toEqual([{ x: 1, year: 2023, ticker: '0700' }]);
});

test.each([
  ['1', '3000000000', [1n, 3000000000n]],
  ['1', '2.5', [1, 2.5]],
  ['1', '01', ['1', '01']],
  ['false', 'true', [false, true]],
  ['2024-01-02', '2024-01-03', [new Date('2024-01-02'), new Date('2024-01-03')]],
  ['2024-01-02', '2024-02-31', ['2024-01-02', '2024-02-31']],
  ['2024-01-02 09%3A30%3A00', '2024-01-03 00%3A00%3A00', [new Date('2024-01-02T09:30Z'), new Date('2024-01-03')]],
  ['50%', 'a=b', ['50%', 'a=b']],
])('gives %s and %s one type', async (a, b, expected) => {
  const inputs = await Promise.all(
    [a, b].map(async (text) => ({ name: `k=${text}/0.parquet`, data: await toParquet(Table.from({ x: [1] })) })),
  );
  expect((await rowsOf(readParquet(inputs))).map(({ k }) => k)).toEqual(expected);
});

test("prefers a file's own column to its folder's", async () => {
  const folder = await folderOf({ 'k=1/0.parquet': { k: ['1'], x: [1] } });
  expect(await rowsOf(readParquet(folder))).toEqual([{ k: '1', x: 1 }]);
});

test('reads nothing of the partitions that a filter rules out', async () => {
  const folder = await folderOf({ 'day=2024-01-02/0.parquet': { x: [1] }, 'day=2024-01-03/0.parquet': { x: [2] } });
  const frame = await readParquet(folder);
  writeFileSync(join(folder, 'day=2024-01-02/0.parquet'), 'gone');
  expect(await rowsOf(frame.filter(col('day').gt('2024-01-02')).select('x'))).toEqual([{ x: 2 }]);
  await expect(rowsOf(frame)).rejects.toMatchObject({ code: 'FILE_CHANGED' });
});

test('finds the ids and times of series among the partitions', async () => {
  const parts = ['fund=A/date=2024-01-02', 'fund=A/date=2024-01-03', 'fund=B/date=2024-01-02'];
  const path = await folderOf(Object.fromEntries(parts.map((part, i) => [`${part}/part-${i}.parquet`, { x: [i] }])));
  const { frame, id, time } = await readSeries({ path });
  expect([id, time, await frame.count()]).toEqual(['fund', 'date', 3]);
});

test('still takes ids from the names that people give to files', async () => {
  const rows = { step: [1], x: [1] };
  const path = await folderOf({ 'every=1d/AAPL.parquet': rows, 'every=1d/MSFT.parquet': rows });
  expect((await rowsOf((await readSeries({ path })).frame)).map(({ id }) => id)).toEqual(['AAPL', 'MSFT']);
});

test('keeps a CSV file whose name begins with an underscore', async () => {
  expect(await rowsOf(readCsv({ path: await folderOf({ '_GSPC.csv': 'x\n1\n' }) }))).toEqual([{ id: '_GSPC', x: 1 }]);
});

test.each([
  ['Delta', '_delta_log/00000000000000000000.json', '', ''],
  ['Delta', '_delta_log/00000000000000000000.json', 'k=1', 'k=1'],
  ['Hudi', '.hoodie/hoodie.properties', 'k=1', ''],
  ['Iceberg', 'metadata/v1.metadata.json', 'data', 'data'],
])('refuses a table of %s by name', async (kind, log, inside, asked) => {
  const path = join(await folderOf({ [log]: '{}', [join(inside, 'part-0.parquet')]: { x: [1] } }), asked);
  await expect(readParquet(path)).rejects.toThrow(`${kind} table`);
  await expect(readSeries({ path })).rejects.toThrow(`${kind} table`);
});
