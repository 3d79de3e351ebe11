import { describe, expect, it, vi } from 'vitest';
import { col, DataFrame, desc, lit, sum, udf, when } from '../../../src/index.js';
import { columnsOf, expectRefusal, trades, valuesOf } from './frames.js';

describe('sources', () => {
  it('takes rows whose own keys come in any order', async () => {
    const rows = [{ a: 1, b: 'x' }, { b: 'y' }, { b: 'z', a: 3 }, Object.create({ a: 4 })];
    expect(await columnsOf(DataFrame.fromRows(rows))).toEqual({ a: [1, null, 3, null], b: ['x', 'y', 'z', null] });
  });

  it('takes rows whose keys differ, and names of any kind', async () => {
    const rows = [{ a: 1 }, JSON.parse('{ "__proto__": "x", "constructor": true }')];
    const table = await DataFrame.fromRows(rows).filter('!ISNULL(__proto__)').collect();
    expect(JSON.stringify(table)).toBe('[{"a":null,"__proto__":"x","constructor":true}]');
  });

  it('copies its arrays', async () => {
    const x = Float64Array.of(1, 2);
    const frame = DataFrame.from({ x });
    x[0] = 9;
    expect(await columnsOf(frame)).toEqual({ x: [1, 2] });
  });

  it('counts in any direction', async () => {
    expect(await columnsOf(DataFrame.range(10, 0, -4))).toEqual({ id: [10, 6, 2] });
    expect(await columnsOf(DataFrame.range(10, 0, -1).filter('id >= 3 && id < 6'))).toEqual({ id: [5, 4, 3] });
    expect(await DataFrame.range(3, 3).count()).toBe(0);
    expect(await DataFrame.range(2 ** 53).tail(1)).toEqual([{ id: 2 ** 53 - 1 }]);
    expectRefusal(() => DataFrame.range(1.5), 'BAD_ARGUMENT', /whole numbers/);
  });
});

describe('mistakes that must not pass quietly', () => {
  it.each([
    [() => DataFrame.from(new Map([['a', [1]]])), 'BAD_COLUMN', /array for each column/],
    [() => DataFrame.from(trades.collect()), 'BAD_COLUMN', /array for each column/],
    [() => DataFrame.fromRows([new Map([['a', 1]])]), 'BAD_ARGUMENT', /not an object/],
    [() => trades.orderBy('price', false), 'BAD_ARGUMENT', /use desc/],
    [() => trades.agg({ total: 'sum(price)' }), 'BAD_AGGREGATE', /Write aggregates as sum\('x'\)/],
  ])('refuses %s', expectRefusal);
});

describe('columns', () => {
  it('selects names, expressions and objects of them', async () => {
    const frame = trades.select('ID', col('price').mul(2).as('twice'), { value: 'price * size' }, col('size').add(1));
    expect(await frame.head(1)).toEqual([{ id: 'b', twice: 4, value: 2, 'size + 1': 2 }]);
    expect(trades.select('*', lit(1).as('one')).columns).toEqual(['id', 'price', 'size', 'one']);
  });

  it('replaces in place, drops, renames and swaps', async () => {
    const frame = trades.withColumn('price', 'price + 1').drop('id').rename({ price: 'size', size: 'price' });
    expect(await frame.head(1)).toEqual([{ size: 3, price: 1 }]);
  });

  it('passes over a branch whose condition is missing', async () => {
    const band = when(col('price').gt(9), 'high').when('price > 5', 'middle');
    expect(await valuesOf(trades, band)).toEqual([null, 'high', 'middle', null, 'high']);
    expect(await valuesOf(trades, band.otherwise('low'))).toEqual(['low', 'high', 'middle', 'low', 'high']);
  });

  it('calls a function of cells', async () => {
    const label = udf((id, price) => (price === null ? null : `${id}:${price}`), 'string');
    expect(await valuesOf(trades, label('id', 'price'))).toEqual(['b:2', 'a:10', 'null:7', null, 'a:30']);
    await expect(valuesOf(trades, udf(() => 'x')('id'))).rejects.toThrow(/udf needs a float/);
  });
});

describe('rows', () => {
  it('keeps only rows whose condition is true', async () => {
    const sizes = async (condition) => (await columnsOf(trades.filter(condition))).size;
    expect(await sizes(col('price').lt(10).not())).toEqual([2, 5]);
    expect(await sizes("id < 'b'")).toEqual([2, 5]);
    expect(await sizes(col('id').isIn(['b', 'z']))).toEqual([1, 4]);
    expect(await sizes(col('id').isIn(['b', null]).not())).toEqual([]);
    expect(await sizes(col('size').isIn([2, 2.5]))).toEqual([2]);
    expect(await sizes(col('price').between(7, 10))).toEqual([2, 3]);
    expect(await sizes(col('id').isNull())).toEqual([3]);
    expect(await sizes(col('id').isIn([]))).toEqual([]);
  });

  it('sorts stably, with missing values where Spark puts them', async () => {
    const sizes = async (...keys) => (await columnsOf(trades.orderBy(...keys))).size;
    expect(await sizes('id')).toEqual([3, 2, 5, 1, 4]);
    expect(await sizes(desc('id'), 'price')).toEqual([4, 1, 2, 5, 3]);
    expect(await sizes(desc('price', { nulls: 'first' }))).toEqual([4, 5, 2, 3, 1]);
    expect(await valuesOf(DataFrame.from({ s: ['😀', '\uffff', 'a'] }).orderBy('s'), 's')).toEqual([
      'a',
      '\uffff',
      '😀',
    ]);
  });

  it('keeps the first of equal rows', async () => {
    expect((await columnsOf(trades.distinct('id'))).size).toEqual([1, 2, 3]);
    expect(
      await DataFrame.from({ x: [0, -0, 0.5, Number.NaN, null] })
        .distinct()
        .count(),
    ).toBe(3);
  });

  it('unites by name, and widens types', async () => {
    const other = DataFrame.from({ size: [0.5], price: [1], id: ['c'] });
    expect(await trades.union(other).tail(2)).toEqual([
      { id: 'a', price: 30, size: 5 },
      { id: 'c', price: 1, size: 0.5 },
    ]);
    const many = Array.from({ length: 3000 }, (_, i) => DataFrame.range(i, i + 1)).reduce((a, b) => a.union(b));
    expect(await many.agg({ total: sum('id') }).head()).toEqual([{ total: 4_498_500 }]);
  });

  it('repartitions without splitting a key', async () => {
    const batches = [];
    for await (const batch of DataFrame.range(10).withColumn('key', 'id % 3').repartition(2, 'key')) {
      batches.push(batch.column('key').toValues());
    }
    expect(batches).toEqual([
      [0, 0, 0, 0, 1, 1, 1],
      [2, 2, 2],
    ]);
  });
});

describe('looking', () => {
  it('describes, shows and explains', async () => {
    expect((await trades.describe()).column('size').toValues()).toEqual([5, 3, Math.sqrt(2.5), 1, 5]);
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    await trades.select('id').show(2);
    expect(log.mock.calls).toEqual([['id\n──\nb\na\n…']]);
    log.mockRestore();
    expect(trades.filter('price > 2').orderBy('size').limit(3).select('id').explain().split('\n')).toEqual([
      'Take the first 3',
      '  Select the first 3 by size',
      '    Filter price > 2',
      '      Read [id, size, price] where price > 2 from a table of 1 partition',
    ]);
  });
});

it.each([
  ['UNKNOWN_COLUMN', /Did you mean price/, () => trades.select('prise')],
  ['UNKNOWN_COLUMN', /prise/, () => trades.drop('prise')],
  ['UNKNOWN_COLUMN', /prise/, () => trades.filter('prise > 1')],
  ['UNKNOWN_COLUMN', /only the first has id/, () => trades.union(trades.drop('id'))],
  ['TYPE_MISMATCH', /needs a condition/, () => trades.filter('price')],
  ['TYPE_MISMATCH', /text/, () => trades.filter('id > 1')],
  ['TYPE_MISMATCH', /sum needs a number, but id is string/, () => trades.agg(sum('id'))],
  ['TYPE_MISMATCH', /string on one side and float/, () => trades.join(trades, { id: 'price' })],
  ['TYPE_MISMATCH', /isIn needs a float/, () => trades.filter(col('price').isIn(['1']))],
  ['DUPLICATE_COLUMN', /size/, () => trades.rename({ price: 'size' })],
  ['BAD_AGGREGATE', /size is not a key/, () => trades.groupBy('id').agg(sum('price').add(col('size')))],
  ['BAD_AGGREGATE', /size is not a key/, () => trades.agg({ size: sum('size'), twice: 'size * 2' })],
  ['BAD_ARGUMENT', /no outer join/, () => trades.join(trades, 'id', 'outer')],
  ['BAD_ARGUMENT', /needs a key/, () => trades.join(trades)],
  ['BAD_ARGUMENT', /Expected a DataFrame/, () => trades.union(Promise.resolve(trades))],
  ['BAD_ARGUMENT', /whole number/, () => trades.limit(-1)],
  ['BAD_ARGUMENT', /type must be 'float' or .*, not 'double'/, () => trades.cast({ size: 'double' })],
  ['BAD_WINDOW', /Use it in agg/, () => trades.withColumn('total', sum('price'))],
])('refuses at once with %s: %s', (code, message, build) => expectRefusal(build, code, message));

it('runs the deepest frame that it allows, and refuses a deeper one', async () => {
  const deep = Array.from({ length: 1000 }).reduce((frame) => frame.withColumn('id', 'id + 1'), DataFrame.range(2));
  expect(await deep.tail(1)).toEqual([{ id: 1001 }]);
  expectRefusal(() => deep.limit(1), 'TOO_LARGE', /1000 transforms/);
  const tall = (height) => Array.from({ length: height }).reduce((total) => total.add(1), col('size'));
  expect((await valuesOf(trades, tall(450)))[0]).toBe(451);
  expectRefusal(() => trades.select(tall(20_000)), 'TOO_LARGE', /deep/);
  expectRefusal(() => trades.withColumn('tall', tall(20_000)), 'TOO_LARGE', /deep/);
});

it('unpivots more rows than one slice holds', async () => {
  const frame = DataFrame.range(20_000).withColumns({ a: 'id', b: '-id', c: 'id / 2' }).unpivot(['id']);
  const { id, variable, value } = await columnsOf(frame);
  const expected = (row) => ({ a: id[row], b: -id[row], c: id[row] / 2 })[variable[row]];
  const isRight = (row) => id[row] === Math.floor(row / 3) && variable[row] === 'abc'[row % 3];
  expect([value.length, value.findIndex((cell, row) => !isRight(row) || cell !== expected(row))]).toEqual([60_000, -1]);
});
