import { expect } from 'vitest';
import { Column, DataFrame, Table } from '../../../src/index.js';

/** A small frame with a missing key and a missing value. */
export const trades = DataFrame.from({
  id: ['b', 'a', null, 'b', 'a'],
  price: [2, 10, 7, null, 30],
  size: Int32Array.of(1, 2, 3, 4, 5),
});

/** A frame's columns as plain arrays. */
export async function columnsOf(frame, options) {
  const table = await frame.collect(options);
  return Object.fromEntries(table.columnNames.map((name) => [name, table.column(name).toValues()]));
}

/** The values of one expression over some columns. */
export async function valuesOf(data, expression) {
  const frame = data instanceof DataFrame ? data : DataFrame.from(data);
  return (await columnsOf(frame.select({ out: expression }))).out;
}

/** A column of timestamps, from their stored values. */
export function timestamps(unit, stored, zone) {
  return new Column({ kind: 'timestamp', unit, zone }, Table.from({ stored }).column('stored').chunks);
}

/** A source of `partitions` runs of `size` consecutive numbers, which records what it is asked. */
export function recordingSource(partitions, size) {
  const partition = (index) => {
    const n = Array.from({ length: size }, (_, row) => index * size + row);
    return Table.from({ n, label: n.map((value) => `n${value % 3}`), twice: n.map((value) => 2 * value) });
  };
  const [reads, requests] = [[], []];
  const read = async (index, request) => {
    reads.push(index);
    requests.push(request);
    return partition(index);
  };
  return { frame: DataFrame.fromSource({ schema: partition(0).schema, partitions, read }), reads, requests };
}

/** Expects building a frame to fail at once, before any action. */
export function expectRefusal(build, code, message) {
  expect(build).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
}

/** Seeded numbers from 0 up to 1. */
export function randomNumbers(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
