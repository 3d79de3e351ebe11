import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { DataFrame, Engine } from 'quantframe';
import { fromArrow, readCsv, readParquet, toArrowIpc, toParquet } from 'quantframe/io';
import { tasks } from './tasks.js';

test('the tasks', async () => expect(await tasks()).toBe(process.env.EXPECTED), 100_000);

// What Node's own modules make belongs to another realm than the test, and so fails instanceof.
test("files and Node's buffers", async () => {
  const table = await DataFrame.from({ id: ['é'], at: [new Date(0)] }).collect();
  const path = `${process.pid}.parquet`;
  writeFileSync(path, await toParquet(table));
  for (const input of [path, readFileSync(path)])
    expect(await (await readParquet(input)).head()).toEqual(table.toRows());
  expect(await fromArrow(Buffer.from(toArrowIpc(table))).head()).toEqual(table.toRows());
  expect(await (await readCsv(new TextEncoder().encode('a,b\n1,2\n'))).count()).toBe(1);
});

test('results from workers are of this realm, so missing values stay missing', async () => {
  const ids = DataFrame.range(600_000).rename({ id: 'day' });
  const engine = new Engine({ threads: 2 });
  await engine.frames.bind('f', ids.withColumn('key', 'FLOOR(day / 1000)'), { id: 'key', time: 'day' });
  const table = await engine.history({ value: 'MEDIAN(day, 50)' });
  await engine.close();
  expect(table.column('value').chunks.every(({ values }) => values instanceof Float64Array)).toBe(true);
  expect(table.column('value').get(0)).toBe(null);
}, 100_000);
