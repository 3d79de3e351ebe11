// Functions of text and times inside plans, and keys that doubles would round.
import { describe, expect, it } from 'vitest';
import { rank } from '../../src/api/arrays/index.js';
import { DataFrame, expr, Table, upper, Window } from '../../src/index.js';
import { expectRefusal, timestamps, valuesOf } from '../api/frame/frames.js';
import { day, engineOver, market, overIds, overSeries } from '../support/market.js';

const cellsOf = async (table) => (await table).column('value').toValues();

describe('text that a formula makes', () => {
  const columns = { a: ['b', 'Z', '\u{1F600}', null], b: ['A', 'z', '\uFFFD', 'x'] };

  it.each([
    ['upper(a) == upper(b)', [false, true, false, null]],
    ['lower(a) < lower(b)', [false, false, false, null]],
    ["upper(b) >= 'X'", [false, true, true, true]],
    ["LEAST(upper(a), b, 'Y')", ['A', 'Y', 'Y', null]],
    ["GREATEST(a, concat(b, '!'))", ['b', 'z!', '\u{1F600}', null]],
    ["CLIP(b, 'B', 'y')", ['B', 'y', 'y', 'x']],
    ['a < null', [null, null, null, null]],
  ])('compares by code point: %s', async (formula, expected) => {
    expect(await overSeries(formula, columns)).toEqual(expected);
    expect(await valuesOf(columns, formula)).toEqual(expected);
  });

  it('is the same on workers, over many tiles', async () => {
    const rows = market({ series: 300, days: 700, rough: true });
    const engine = await engineOver(rows, { threads: 2 });
    // A frame's first light query stays on the calling thread.
    await engine.history('RANK(Close) + RANK(Open)');
    const { made, plain } = Object.fromEntries(
      (
        await engine.history({
          made: "SMA(RANK(RSI(Close), by = lower(concat(Sector, IF(RANK(Open) > 0 || true, '!', '')))), 3)",
          plain: 'SMA(RANK(RSI(Close), by = Sector), 3)',
        })
      ).columns,
    );
    await engine.close();
    const expected = plain.toArray();
    expect(made.toArray().findIndex((value, row) => !Object.is(value, expected[row]))).toBe(-1);
  });
});

it.each([
  'RANK(Close, by = upper(LAG(Sector)))',
  'RANK(Close, by = LAG(Book))',
  "LAG(lower(IF(RANK(Close) > 2, id, 'TOP')))",
])('gives a frame the results of an engine: %s', async (formula) => {
  const rows = market({ series: 6, days: 5 });
  rows.Book = rows.Sector.map(({ length }) => 2n ** 60n + BigInt(length));
  const expected = await cellsOf((await engineOver(rows)).history(formula));
  expect(await valuesOf(rows, expr(formula).over(Window.partitionBy('id').orderBy('date')))).toEqual(expected);
});

it("reads a time in its column's zone, or in the one that is named", async () => {
  const t = timestamps('ns', [BigInt(Date.parse('2024-03-11T03:30Z')) * 1_000_000n + 1n], 'Asia/Tokyo');
  const engine = await engineOver({ id: ['a'], date: [day(0)], t, u: [new Date(0)], text: ['2024-03-11T23:30Z'] });
  const formulas = {
    hour: 'hour(t)',
    month: 'month(IF(true, t, u))',
    day: "dateTrunc('1d', t, zone = 'America/New_York')",
    steps: "cast(cast(t, 'bigint'), 'string')",
    date: "toDate(text, zone = 'Asia/Tokyo')",
  };
  const expected = {
    hour: 12,
    month: 3,
    day: new Date('2024-03-10T05:00Z'),
    steps: '1710127800000000001',
    date: new Date('2024-03-12'),
  };
  expect((await engine.latest(formulas)).toRows()).toMatchObject([expected]);
});

it('lets a user bind the name of a text function, which its builder still means', async () => {
  const engine = await engineOver({ id: ['a'], date: [day(0)], x: [2] });
  engine.functions.bind('UPPER(x) = x + 1');
  expect((await engine.latest({ own: 'upper(x)', built: upper('id') })).toRows()).toMatchObject([
    { own: 3, built: 'A' },
  ]);
});

describe('64-bit keys', () => {
  const [low, high] = [1234567890123456789n, 1234567890123456790n];
  const columns = { g: [low, high, low, high], x: [1, 2, 4, 8] };
  const sums = [5, 10, 5, 10];

  it.each(['g', 'COALESCE(g, 0)', 'IF(x > 0, g, null)', "cast(g, 'string')"])(
    'keep groups apart by %s',
    async (key) => {
      const formula = `CS_SUM(x, by = ${key}) + 0 * g`;
      expect(await overIds(formula, columns)).toEqual(sums);
      expect(await valuesOf(columns, expr(formula).over(Window))).toEqual(sums);
    },
  );

  it('keep them apart in latest, derived columns, bound functions, subscriptions and arrays', async () => {
    const rowsAt = (t) => ({ id: [0, 1, 2, 3], date: columns.x.map(() => day(t)), ...columns });
    const engine = await engineOver(rowsAt(0), {}, { derived: { filled: 'COALESCE(g, 0)' } });
    expect(await cellsOf(engine.latest('CS_SUM(x, by = filled)'))).toEqual(sums);
    engine.functions.bind('TOTAL(x, key) = CS_SUM(x, by = key)');
    await engine.frames.define('extras', { alias: 'g' });
    expect(await cellsOf(engine.latest('TOTAL(x, alias)'))).toEqual(sums);
    let heard;
    await engine.subscribe('CS_SUM(x, by = LAG(g))', (table) => (heard = table));
    for (const t of [1, 2]) {
      await engine.frames.lookup('prices').upsert(Table.from(rowsAt(t)));
      await expect
        .poll(() => heard.toRows().map(({ time, value }) => [time, value]))
        .toEqual(sums.map((sum) => [day(t), sum]));
    }
    await engine.close();
    expect([...rank(columns.x, { by: BigInt64Array.from(columns.g) })]).toEqual([2, 2, 1, 1]);
  });

  it('keep them apart when they come from another frame', async () => {
    const id = [0, 1, 2, 3];
    const engine = await engineOver({
      id: [...id, ...id],
      date: [1, 2].flatMap((t) => id.map(() => day(t))),
      x: [...columns.x, ...columns.x],
    });
    await engine.frames.bind('books', DataFrame.from({ id, date: id.map(() => day(0)), g: columns.g }), {
      id: 'id',
      time: 'date',
    });
    await engine.frames.define('extras', { alias: 'COALESCE(g, 0)' });
    for (const key of ['g', 'books.g', 'alias', 'IF(x > 0, g, 0)', "concat(g, '')"])
      expect(await cellsOf(engine.latest(`CS_SUM(x, by = ${key})`, { frame: 'prices' })), key).toEqual(sums);
  });

  it('are exact as ids and in lists', async () => {
    const engine = await engineOver({ id: [low, high], date: [day(0), day(0)], x: [1, 2] });
    expect(await cellsOf(engine.history('CS_SUM(x, by = id)'))).toEqual([1, 2]);
    expect(await cellsOf(engine.history(`isIn(id, [${high}])`))).toEqual([false, true]);
  });
});

it("refuses a cross-section alone over an ordered window, which would rank over each id's past and future", () => {
  const frame = DataFrame.from({ id: ['a'], t: [1], x: [1] });
  const ranked = expr('RANK(x)').over(Window.partitionBy('id').orderBy('t'));
  expectRefusal(() => frame.select(ranked), 'BAD_WINDOW', /write \.over\(Window\.partitionBy\('t'\)\)/);
});
