import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ByteColumn } from '../../src/data/byte-column.js';
import { flatten } from '../../src/data/flatten.js';
import { ranksOf } from '../../src/data/ranks.js';
import { parseInstant } from '../../src/data/time/parse-time.js';
import { formatIsoTime } from '../../src/data/time/time.js';
import { Column, Table } from '../../src/index.js';

const cells = fc.oneof(
  ...[fc.double({ noNaN: true }), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.string(), fc.boolean()]
    .concat(fc.date({ noInvalidDate: true }))
    .map((cell) => fc.array(fc.option(cell), { maxLength: 40 })),
);

describe('columns', () => {
  it('give back the cells of any type, whole, sliced and joined', () => {
    const property = fc.property(cells, fc.nat(40), (x, cut) => {
      const table = Table.from({ x });
      expect([...table.column('x')]).toEqual(x);
      const joined = Table.concat(table.schema, [table.slice(0, cut), table.slice(cut)]).column('x');
      expect(x.map((_, row) => joined.get(row))).toEqual(x);
      expect(new Column(joined.type, [flatten(joined)]).toValues()).toEqual(x);
    });
    fc.assert(property, { seed: 1 });
  });

  it('do not follow later changes to the input or to an array taken from them', () => {
    const x = Float64Array.of(1, 2);
    const column = Table.from({ x }).column('x');
    x[0] = 9;
    column.toArray()[1] = 9;
    expect(column.toValues()).toEqual([1, 2]);
  });

  it('refuse mixed, ragged and invalid input by name and place', () => {
    expect(() => Table.from({ x: [1, null, '2'] })).toThrow(
      'x has the number 1 at index 0 but the string "2" at index 2',
    );
    expect(() => Table.from({ x: [1], y: [] })).toThrow('Column y has 0 rows, but column x has 1');
    expect(() => Table.from({ x: [new Date('never')] })).toThrow('invalid Date at index 0');
    expect(() => Table.from({ x: [2n ** 63n] })).toThrow('64 signed bits');
  });

  it('rank strings by code point, and both zeros alike', () => {
    const rank = (x) => [...ranksOf(flatten(Table.from({ x }).column('x'))).ranks];
    expect(rank(['😀', '\uff5e', null, 'a', 'B'])).toEqual([3, 2, -1, 1, 0]);
    expect(rank([0, -0, null, -1])).toEqual([1, 1, -1, 0]);
  });
});

describe('tables', () => {
  it('treat __proto__ as an ordinary name', () => {
    const [row] = Table.from({ ['__proto__']: ['a'], constructor: [1] }).toRows();
    expect(Object.entries(row)).toEqual([
      ['__proto__', 'a'],
      ['constructor', 1],
    ]);
  });

  it('print aligned, with control characters made visible', () => {
    const table = Table.from({ id: ['a\x1b', null], at: [new Date(0), null], x: [1.5, 100 / 3] });
    expect(String(table).split('\n')).toEqual([
      'id     at                x',
      '─────  ──────────  ───────',
      'a\\x1b  1970-01-01   1.5000',
      'null   null        33.3333',
    ]);
  });
});

it('reads and writes ISO times exactly, and refuses days that do not exist', () => {
  const text = '1969-12-31T23:59:59.000000001Z';
  expect(formatIsoTime({ kind: 'timestamp', unit: 'ns' }, parseInstant(text).nanoseconds)).toBe(text);
  expect(parseInstant('2023-02-30')).toBeUndefined();
});

it('reads a column of bytes like any other', () => {
  const pieces = [Uint8Array.of(255, 255, 1), Uint8Array.of(0, 255)];
  for (const [kind, cells] of [
    ['float', [null, null, 1, 0, null]],
    ['boolean', [null, null, true, false, null]],
  ]) {
    const column = new ByteColumn({ kind }, pieces);
    expect([[...column], cells.map((_, row) => column.get(row)), column.get(5)]).toEqual([cells, cells, null]);
    expect(column.slice(2, -1).toValues()).toEqual(cells.slice(2, -1));
    expect(column.toArray()).toEqual(Table.from({ cells }).column('cells').toArray());
  }
});

it('gives JSON every digit of a bigint, as text', () => {
  const table = Table.from({ id: [1234567890123456789n, 1234567890123456790n, null], x: [1, 2, 3] });
  expect(JSON.stringify(table)).toBe(
    '[{"id":"1234567890123456789","x":1},{"id":"1234567890123456790","x":2},{"id":null,"x":3}]',
  );
  expect(table.toRows()[0].id).toBe(1234567890123456789n);
});
