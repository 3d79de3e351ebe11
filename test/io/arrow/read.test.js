import * as arrow from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { Engine } from '../../../src/index.js';
import { fromArrow } from '../../../src/io/index.js';
import { stored } from '../tables.js';

const vector = (cells, type) => arrow.vectorFromArray(cells, type);
const raw = (type, data, more) => arrow.makeVector(arrow.makeData({ type, data, ...more }));
const columnOf = async (x) => (await fromArrow(new arrow.Table({ x })).collect()).column('x');
const cellsOf = async (x) => [...(await columnOf(x))];
const refusal = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

function decimals(unscaled, scale, precision, bits) {
  const words = unscaled.flatMap((value) =>
    Array.from({ length: bits / 32 }, (_, i) => Number(BigInt.asUintN(32, value >> BigInt(32 * i)))),
  );
  return raw(new arrow.Decimal(scale, precision, bits), Uint32Array.from(words), { length: unscaled.length });
}

describe('fromArrow', () => {
  const pattern = [1, null, 2, 3, null, null, 4, 5, 6, null, 7, 8, 9, 10, 11, 12, null, 13, 14];
  const layouts = [
    ...['Float64', 'Float32', 'Float16', 'Int32', 'Int8', 'Uint16', 'Uint32'].map((name) => [name, Number]),
    ...['Int64', 'Uint64'].map((name) => [name, BigInt]),
    ...['Utf8', 'LargeUtf8', 'Utf8View'].map((name) => [name, (n) => 'é'.repeat(n)]),
    ['Bool', (n) => n % 3 === 0],
    ['DateDay', (n) => new Date(n * 86_400_000)],
    ['DateMillisecond', (n) => new Date(n)],
    ['TimestampSecond', (n) => new Date(n * 1000)],
  ];
  it.each(layouts)('keeps the nulls of every slice of a %s vector', async (name, make) => {
    const cells = pattern.map((n) => (n === null ? null : make(n)));
    const whole = vector(cells, new (Reflect.get(arrow, name))());
    for (let start = 0; start <= cells.length; start++) {
      for (const end of [start + 1, start + 9, cells.length].map((row) => Math.min(row, cells.length))) {
        expect(await cellsOf(whole.slice(start, end))).toEqual(cells.slice(start, end));
      }
    }
  });

  it('copies a long vector with its nulls in place', async () => {
    const cells = Array.from({ length: 20_003 }, (_, row) => (row % 7 === 0 ? null : row));
    expect(await cellsOf(vector(cells, new arrow.Int32()).slice(3))).toEqual(cells.slice(3));
  });

  it('has its copy before the first action', async () => {
    const x = Float64Array.of(2, 1);
    const frame = fromArrow(new arrow.Table({ x: arrow.makeVector(x) }));
    x.sort();
    expect([...(await frame.collect()).column('x')]).toEqual([2, 1]);
  });

  it("leaves the caller's buffer as it was", async () => {
    const data = Float64Array.of(1, 99, 2);
    const table = new arrow.Table({ x: raw(new arrow.Float64(), data, { nullBitmap: Uint8Array.of(0b101) }) });
    expect([...(await fromArrow(table, { copy: false }).collect()).column('x')]).toEqual([1, null, 2]);
    expect([...data]).toEqual([1, 99, 2]);
  });

  it('follows dictionaries that change between batches, in a table and in a stream', async () => {
    const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
    const batch = (words) =>
      new arrow.Table({ x: raw(type, Int32Array.of(0, 1), { dictionary: vector(words, new arrow.Utf8()) }) });
    const table = batch(['A', 'B']).concat(batch(['C', 'A']));
    for (const data of [table, arrow.tableToIPC(table, 'stream')]) {
      expect([...(await fromArrow(data).collect()).column('x')]).toEqual(['A', 'B', 'C', 'A']);
    }
  });

  it('looks up dictionaries with nulls, repeats and numbers, and refuses a code that is in none', async () => {
    const coded = (dictionary, codes) =>
      raw(new arrow.Dictionary(dictionary.type, new arrow.Int8()), Int8Array.from(codes), { dictionary });
    const words = vector(['A', null, 'A', 'B'], new arrow.Utf8());
    expect(await cellsOf(coded(words, [3, 2, 1, 0]))).toEqual(['B', 'A', null, 'A']);
    expect((await columnOf(coded(words, [0, 2]))).chunks[0].dictionary).toEqual(['A', 'B']);
    expect(await cellsOf(coded(vector([0.5, null], new arrow.Float64()), [1, 0]))).toEqual([null, 0.5]);
    await expect(cellsOf(coded(words, [4]))).rejects.toEqual(refusal('BAD_FILE', 'not in its dictionary'));
  });

  it('keeps nanoseconds and the zone', async () => {
    const times = [1700000000000000001n, 1700000000000000002n];
    const column = await columnOf(raw(new arrow.TimestampNanosecond('Europe/London'), BigInt64Array.from(times)));
    expect(column.type).toEqual({ kind: 'timestamp', unit: 'ns', zone: 'Europe/London' });
    expect(stored(column)).toEqual(times);
  });

  it('gives the nearest float to a decimal, and long whole decimals exactly', async () => {
    for (const bits of [32, 64, 128, 256]) {
      expect(await cellsOf(decimals([3n, -1512n, 0n], 1, 9, bits))).toEqual([0.3, -151.2, 0]);
    }
    expect(await cellsOf(decimals([-151200000000000000001n], 18, 38, 128))).toEqual([-151.2]);
    expect(await cellsOf(decimals([12n], -3, 5, 128))).toEqual([12000]);
    expect(await cellsOf(decimals([2n ** 53n + 1n, -1n], 0, 38, 128))).toEqual([2n ** 53n + 1n, -1n]);
  });

  it.each([
    ['the Arrow type List', vector([[1], [2]])],
    ['Binary', vector([Uint8Array.of(1), null], new arrow.Binary())],
    ['18446744073709551615', vector([1n, 2n ** 64n - 1n], new arrow.Uint64())],
    ['100000000000000000000', decimals([1n, 10n ** 20n], 0, 38, 128)],
    ['not UTF-8', raw(new arrow.Utf8(), Uint8Array.of(65, 255), { valueOffsets: Int32Array.of(0, 1, 2) })],
  ])('names a column that holds %s, and only when it is used', async (what, odd) => {
    const table = await fromArrow(new arrow.Table({ odd, x: vector([1, 2]) })).collect();
    expect([...table.column('x')]).toEqual([1, 2]);
    expect(() => table.column('odd').get(0)).toThrow(refusal('UNSUPPORTED_TYPE', 'Column odd holds'));
    expect(() => table.toRows()).toThrow(what);
  });

  it('binds rows a nanosecond apart, beside a column that cannot be read, with a copy of its own', async () => {
    const time = raw(new arrow.TimestampNanosecond(), BigInt64Array.of(1700000000000000001n, 1700000000000000002n));
    const x = Float64Array.of(1, 3);
    const table = new arrow.Table({ id: vector(['A', 'A']), time, x: arrow.makeVector(x), tags: vector([[1], [2]]) });
    const engine = new Engine({ threads: 1 });
    await engine.frames.bind('ticks', fromArrow(table, { copy: false }), { id: 'id', time: 'time' });
    x.fill(0);
    expect([...(await engine.history('DIFF(x)')).column('value')]).toEqual([null, 2]);
    await expect(engine.history('tags + 1')).rejects.toEqual(refusal('UNSUPPORTED_TYPE', 'Column tags'));
    expect(await fromArrow(table).drop('tags', 'time').tail(1)).toEqual([{ id: 'A', x: 0 }]);
  });

  it('says what it takes', () => {
    for (const data of ['prices.arrow', undefined, null, new Blob([])]) {
      expect(() => fromArrow(data)).toThrow(refusal('BAD_INPUT', 'readArrow'));
    }
  });
});
