import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Column, DataFrame, Table } from '../../../src/index.js';
import { fromArrow, readArrow, toArrow, toArrowIpc, toArrowStream } from '../../../src/io/index.js';
import { chunkOf, contents, tables } from '../tables.js';

describe('Arrow output', () => {
  it.each([
    ['a Table', (table) => fromArrow(toArrow(table))],
    ['a file', (table) => fromArrow(toArrowIpc(table))],
    ['a stream', (table) => readArrow(toArrowStream(table))],
  ])('reads back the same as %s', async (_, roundTrip) => {
    const property = fc.asyncProperty(tables, fc.nat(9), async (whole, start) => {
      const table = whole.slice(start);
      expect(contents(await (await roundTrip(table)).collect())).toEqual(contents(table));
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('gives arrays that can be changed without harm to the table', () => {
    const property = fc.property(tables, (table) => {
      const before = contents(table);
      for (const { values, nullBitmap } of toArrow(table).data.flatMap(({ children }) => children)) {
        for (const { buffer } of [values, nullBitmap]) new Uint8Array(buffer).fill(0x55);
      }
      expect(contents(table)).toEqual(before);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('shares numbers when told to, and marks missing ones as null', () => {
    const table = Table.from({ x: [1, Number.NaN, 2] });
    const x = toArrow(table, { copy: false }).getChild('x');
    expect([...x]).toEqual([1, null, 2]);
    expect(x.data[0].values).toBe(table.column('x').chunks[0].values);
  });

  it('writes one array that is two columns twice', async () => {
    const x = Table.from({ x: [1, 2] }).column('x');
    expect((await fromArrow(toArrowIpc(Table.from({ a: x, b: x }))).collect()).toRows()).toEqual([
      { a: 1, b: 1 },
      { a: 2, b: 2 },
    ]);
  });

  it('sends no string of a row that was left out', () => {
    const table = Table.from({ id: ['secret', 'shown'] }).slice(1);
    expect(new TextDecoder().decode(toArrowIpc(table))).not.toContain('secret');
  });

  it('joins short chunks, keeps long ones, and streams in bounded batches', async () => {
    const type = { kind: 'integer' };
    let next = 0;
    const chunk = (length) =>
      chunkOf(
        type,
        Array.from({ length }, () => next++),
      );
    const x = new Column(type, [...Array.from({ length: 1024 }, () => chunk(2)), chunk(100_000)]);
    const table = Table.from({ x });
    const sizes = ({ batches }) => batches.map(({ numRows }) => numRows);
    expect(sizes(toArrow(table))).toEqual([2048, 100_000]);
    const streamed = arrow.tableFromIPC(new Uint8Array(await new Response(toArrowStream(table)).arrayBuffer()));
    expect(sizes(streamed)).toEqual([2048, 65_536, 34_464]);
    expect(
      streamed
        .getChild('x')
        .toArray()
        .every((value, row) => value === row),
    ).toBe(true);
  });

  it('puts a whole stream inside a file', () => {
    const file = toArrowIpc(Table.from({ x: [1, 2] }));
    expect([...arrow.tableFromIPC(file.subarray(8)).getChild('x')]).toEqual([1, 2]);
  });

  it('refuses a frame and an unknown format', () => {
    expect(() => toArrow(DataFrame.from({ x: [1] }))).toThrow('frame.collect()');
    expect(() => toArrowIpc(Table.from({ x: [1] }), { format: 'feather' })).toThrow("'file' or 'stream'");
  });
});
