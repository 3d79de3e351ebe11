import { expect, test } from 'vitest';
import { Table } from '../../../src/index.js';
import { readSeries, toArrowIpc, toCsv, toParquet } from '../../../src/io/index.js';

const table = Table.from({ id: ['A', 'A', 'B'], step: [1, 2, 1], Close: [1.5, 2.5, 3.5] });
const gzip = async (text) =>
  new Uint8Array(
    await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer(),
  );

/** A stream that has one buffer, as a loop around `read` does. */
async function* refilling(bytes) {
  const buffer = new Uint8Array(5);
  for (let at = 0; at < bytes.length; at += buffer.length) {
    const part = bytes.subarray(at, at + buffer.length);
    buffer.set(part);
    yield buffer.subarray(0, part.length);
  }
}

test.each([
  ['Arrow', () => toArrowIpc(table)],
  ['Parquet', () => toParquet(table)],
  ['CSV', () => new TextEncoder().encode(toCsv(table))],
  ['gzipped CSV', () => gzip(toCsv(table))],
])('reads %s from a stream that fills one buffer again and again', async (_, encode) => {
  const { frame } = await readSeries(refilling(await encode()));
  expect((await frame.collect()).toRows()).toEqual(table.toRows());
});
