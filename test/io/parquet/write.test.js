import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { describe, expect, it } from 'vitest';
import { Column, Engine, Table } from '../../../src/index.js';
import { readParquet, toParquet } from '../../../src/io/index.js';
import { chunkOf, contents, stored } from '../tables.js';

const tableOf = async (bytes, options) => (await readParquet(bytes)).collect(options);
const firstChunks = (bytes) => parquetMetadata(bytes.buffer).row_groups[0].columns.map(({ meta_data }) => meta_data);

/** Runs of equal cells, some long enough to be stored as runs. */
const runs = (cell) =>
  fc
    .array(fc.tuple(fc.option(cell), fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 40 }))), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    })
    .map((list) => list.flatMap(([value, length]) => Array(length).fill(value)));

describe('toParquet', () => {
  it.each([
    ['float', fc.double({ noNaN: true })],
    ['integer', fc.integer()],
    ['bigint', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
    ['boolean', fc.boolean()],
    ['string', fc.string({ unit: 'grapheme' })],
  ])('writes runs and nulls of %s that another reader reads', async (kind, cell) => {
    const property = fc.asyncProperty(runs(cell), async (cells) => {
      const bytes = await toParquet(Table.from({ x: new Column({ kind }, [chunkOf({ kind }, cells)]) }));
      expect((await parquetReadObjects({ file: bytes.buffer })).map(({ x }) => x)).toEqual(cells);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('gives bounds that hold every value, or none', async () => {
    const columns = {
      x: [0, null, -0],
      n: [-5n, 7n, 0n],
      text: ['😀', '\uffff', 'b'],
      long: ['a'.repeat(300), 'b', 'b'],
    };
    const bounds = firstChunks(await toParquet(Table.from(columns))).map(({ statistics }) => [
      statistics.min_value,
      statistics.max_value,
    ]);
    expect(bounds).toEqual([
      [-0, 0],
      [-5n, 7n],
      ['b', '😀'],
      [undefined, undefined],
    ]);
  });

  it('writes no string of a row that was left out', async () => {
    const bytes = await toParquet(Table.from({ id: ['secret', 'shown'] }).slice(1));
    expect(new TextDecoder().decode(bytes)).not.toContain('secret');
  });

  it("writes a history's keys and buckets", async () => {
    const rows = (make) => Array.from({ length: 300 }, (_, row) => make(row));
    // The last series has a hole in its times.
    const input = {
      id: rows((row) => 'ABC'[Math.floor(row / 100)]),
      t: rows((row) => (row % 100) + Number(row > 250)),
      x: rows(Math.sin),
    };
    const engine = new Engine({ threads: 1 });
    await engine.frames.bind('a', Table.from(input), { id: 'id', time: 't' });
    const history = await engine.history({ decile: 'DECILE(DIFF(x))', signal: 'CDLMARUBOZU(0, ABS(x), 0, x)' });
    const read = await tableOf(await toParquet(history, { rowGroupSize: 70 }));
    expect(contents(read)).toEqual(contents(history));
    expect([stored(read.column('id')), stored(read.column('time'))]).toEqual([input.id, input.t]);
  });

  it('has checksums, so that no flipped bit of a page goes unseen', async () => {
    const bytes = await toParquet(Table.from({ x: [1.5, null, 2.5, 3.5], id: ['A', 'B', 'A', null] }));
    const expected = contents(await tableOf(bytes));
    const last = firstChunks(bytes)[1];
    let refused = 0;
    for (let at = 4; at < last.dictionary_page_offset + last.total_compressed_size; at++) {
      const table = await tableOf(bytes.with(at, bytes[at] ^ 16)).catch(({ code }) => expect(code).toBe('BAD_FILE'));
      if (table instanceof Table) expect(contents(table)).toEqual(expected);
      else refused++;
    }
    expect(refused).toBeGreaterThan(80);
  });

  it('writes the same bytes on workers, and reads them back there', async () => {
    const rows = 2 ** 20;
    const x = Float64Array.from({ length: rows }, (_, row) => (row % 1000 ? row / 7 : Number.NaN));
    const codes = Int32Array.from({ length: rows }, (_, row) => row % 3);
    const id = new Column({ kind: 'string' }, [{ values: codes, dictionary: ['A', 'B', 'C'] }]);
    const table = Table.from({ x, id });
    const bytes = await toParquet(table, { threads: 2 });
    const alone = await toParquet(table, { threads: 1 });
    expect(bytes.length === alone.length && bytes.every((byte, at) => byte === alone[at])).toBe(true);

    const read = await tableOf(bytes, { threads: 2 });
    expect(
      read
        .column('x')
        .toArray()
        .every((value, row) => Object.is(value, x[row])),
    ).toBe(true);
    expect(
      read
        .column('id')
        .toValues()
        .every((text, row) => text === 'ABC'[row % 3]),
    ).toBe(true);

    bytes[bytes.length >> 1] ^= 1;
    await expect(tableOf(bytes, { threads: 2 })).rejects.toMatchObject({
      code: 'BAD_FILE',
      message: expect.stringContaining('checksum'),
    });
    await expect(toParquet(table, { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  });
});
