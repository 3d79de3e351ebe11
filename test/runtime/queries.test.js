import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from '../../src/expr/parse.js';
import { Column } from '../../src/index.js';
import { evaluate } from '../functions/naive.js';
import { day, engineOver, market, random } from '../support/market.js';

const columns = market({ series: 12, days: 60, rough: true });
const engine = await engineOver(columns);
const cells = (table) => table.toRows().map((row) => Object.values(row));

describe('history', () => {
  it('nests stages to any depth, shares parts between formulas, and takes rows in any order', async () => {
    const { formula } = fc.letrec((tie) => ({
      formula: fc.oneof(
        { maxDepth: 5, depthSize: 'large' },
        fc.constantFrom('Volume', 'FLOOR(Close)', '2'),
        fc
          .tuple(
            fc.constantFrom(
              'RANK(#)',
              'NTILE(#, 3, by = Sector)',
              'CS_SUM(#, where = Volume > 4000)',
              'SUM(#, 2)',
              'LAG(#)',
              'LEAD(#)',
              'CUMMAX(#)',
            ),
            tie('formula'),
          )
          .map(([call, x]) => call.replace('#', x)),
        fc.tuple(tie('formula'), tie('formula')).map(([a, b]) => `(${a} - ${b})`),
      ),
    }));
    const next = random(5);
    const order = columns.id.map((_, row) => [next(), row]).sort(([a], [b]) => a - b);
    const shuffled = await engineOver(
      Object.fromEntries(Object.entries(columns).map(([name, x]) => [name, order.map(([, row]) => x[row])])),
    );
    const property = fc.asyncProperty(formula, formula, async (a, b) => {
      const formulas = { a, b, both: `RANK(${a}) + ${b}` };
      const table = await shuffled.history(formulas);
      for (const [name, text] of Object.entries(formulas))
        expect([...table.column(name).toArray()]).toEqual(evaluate(parse(text), columns));
      expect([table.column('id').toValues(), table.column('time').toValues()]).toEqual([columns.id, columns.date]);
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  it('keeps the history before from, and the future after to', async () => {
    const formulas = { back: 'DECILE(SMA(Close, 5))', ahead: 'LEAD(Close, 2)' };
    const expected = (await engine.history(formulas)).toRows().filter(({ time }) => time >= day(20) && time <= day(30));
    expect((await engine.history(formulas, { from: '2020-01-21', to: day(30) })).toRows()).toEqual(expected);
    expect((await engine.history(formulas, { from: day(30), to: day(20) })).numRows).toBe(0);
  });

  it('takes long series in slices without changing a bit', async () => {
    const long = market({ series: 5, days: 14_000, rough: true });
    const formula = 'RSI(Close) + MEDIAN(Close, 9) + STDDEV(Close, 100) + FILL(Open)';
    const sliced = await engineOver(long, { threads: 1 });
    // LEAD makes the stage take each series whole.
    const whole = await sliced.history({ value: formula, other: 'LEAD(Close)' });
    expect((await sliced.history(formula)).column('value').toArray()).toEqual(whole.column('value').toArray());
  });

  it('returns a very long series in chunks, with nothing lost between them', async () => {
    const date = Int32Array.from({ length: 3_300_000 }, (_, row) => row);
    const long = await engineOver({ id: date.map((row) => (row < 10 ? 1 : 2)), date });
    const column = (await long.history('LAG(date, 0)', { from: 5 })).column('value');
    expect(column.chunks.length).toBeGreaterThan(1);
    expect([column.length, column.toArray().every((value, row) => value === row + 5)]).toEqual([3_299_995, true]);
  });

  it('gives text, booleans and times their own types', async () => {
    const small = await engineOver({ id: [1, 1, 2], date: [day(0), day(1), day(1)], tag: ['m', null, 'a'] });
    const table = await small.history({
      size: "tag < 'b' ? 'early' : tag",
      filled: 'FILL(tag)',
      late: "date >= '2020-01-02' && id == 1",
      before: 'LAG(date)',
    });
    expect(cells(table).map((row) => row.slice(2))).toEqual([
      ['m', 'm', false, null],
      [null, 'm', true, day(0)],
      ['early', 'a', false, null],
    ]);
  });

  it('gives a result that later queries and changes to the input leave alone', async () => {
    const x = Float64Array.of(1, 2);
    const own = await engineOver({ id: ['a', 'a'], date: [0, 1], x });
    const table = await own.history('x');
    x.fill(9);
    await (await engineOver(market({ series: 1, days: 300_000 }), { threads: 1 })).history('RANK(LEAD(Close))');
    expect(cells(table)).toEqual([
      ['a', 0, 1],
      ['a', 1, 2],
    ]);
    expect(cells(await own.history('x'))).toEqual(cells(table));
  });
});

describe('a list of ids', () => {
  const values = async (formula, keep = () => true) => (await engine.history(formula)).toRows().filter(keep);
  const listed = ({ id }) => id === 'S0003' || id === 'S0005';

  it('restricts all that is built on its call', async () => {
    const expected = await values("RANK(ROC(Close, 2), where = id == 'S0003' || id == 'S0005')", listed);
    expect(await values("RANK(ROC(Close, 2, ['S0005', 'S0003']))")).toEqual(expected);
    expect(await values("RANK(ROC(Close, 2), ['S0005', 'S0003'])")).toEqual(expected);
  });

  it('does not restrict what is beneath its call', async () => {
    expect(await values("SMA(RANK(Close), 2, ['S0005', 'S0003'])")).toEqual(
      await values('SMA(RANK(Close), 2)', listed),
    );
  });

  it('leaves a formula missing for the ids that only another has', async () => {
    const table = await engine.latest({ a: "ISNULL(id, ['S0003'])", b: "ISNULL(id, ['S0005'])" });
    expect(table.toRows()).toMatchObject([
      { id: 'S0003', a: false, b: null },
      { id: 'S0005', a: null, b: false },
    ]);
  });
});

describe('latest', () => {
  const holidays = {
    id: ['a', 'a', 'b', 'b', 'c', 'd'],
    date: [29, 30, 28, 30, 1, 40].map(day),
    x: [1, 2, 5, null, 9, 7],
    y: [0, 0, 0, 3, 0, 0],
  };

  it("compares each id's newest row, and leaves out those that are too old", async () => {
    const own = await engineOver(holidays);
    expect(cells(await own.latest('RANK(x)', { at: '2020-02-05' }))).toEqual([
      ['a', day(30), 1],
      ['b', day(30), null],
      ['c', day(1), null],
    ]);
    expect((await own.latest('RANK(x)', { maxAge: Infinity })).column('value').toValues()).toEqual([3, null, 1, 2]);
    expect((await own.latest('RANK(x)', { maxAge: 10 })).column('value').toValues()).toEqual([2, null, null, 1]);
    expect((await own.latest('x', { maxAge: '239h' })).column('value').toValues()).toEqual([null, null, null, 7]);
    expect((await own.latest("RANK(x, ['c'])")).column('value').toValues()).toEqual([null]);
  });

  it('never takes a value from an older row', async () => {
    const table = await (await engineOver(holidays)).latest({ x: 'x', y: 'y' });
    expect(table.toRows()[1]).toEqual({ id: 'b', time: day(30), x: null, y: 3 });
  });

  it('goes time by time beneath a time-series function', async () => {
    const rows = (await engine.history('SMA(RANK(Close), 3)')).toRows();
    const newest = (id) => rows.findLast((row) => row.id === id);
    expect((await engine.latest('SMA(RANK(Close), 3)', { maxAge: 99 })).toRows()).toEqual(
      [...new Set(columns.id)].map(newest),
    );
  });

  it('reads a bare date as the whole of that day, and has no age limit for integer times', async () => {
    const hourly = await engineOver({ id: ['a', 'a'], date: ['2020-01-01T09:00', '2020-01-02T00:00'], x: [1, 2] });
    expect(cells(await hourly.latest('x', { at: '2020-01-01' }))).toEqual([['a', new Date('2020-01-01T09:00Z'), 1]]);
    const numbered = await engineOver({ id: ['a', 'b'], date: Int32Array.of(1, 1000), x: [1, 2] });
    expect(cells(await numbered.latest('RANK(x)'))).toEqual([
      ['a', 1, 2],
      ['b', 1000, 1],
    ]);
  });

  it('refuses options that it cannot read', async () => {
    for (const options of [{ at: '02/01/2020' }, { at: 5 }, { maxAge: -1 }, { from: day(0) }]) {
      await expect(engine.latest('Close', options)).rejects.toMatchObject({ code: 'BAD_OPTION' });
    }
  });
});

describe('keys', () => {
  it('must be present and distinct', async () => {
    const twins = engineOver({ id: ['a', 'b', 'a'], date: [day(1), day(1), day(1)] });
    await expect(twins).rejects.toThrow('Two rows have id a and date 2020-01-02, at indexes 0 and 2.');
    await expect(engineOver({ id: ['a', null], date: [1, 2] })).rejects.toThrow('has no value at index 1');
  });

  it('stay exact as nanoseconds, and stay text whatever they look like', async () => {
    const type = { kind: 'timestamp', unit: 'ns' };
    const date = new Column(type, [{ values: BigInt64Array.of(1700000000000000002n, 1700000000000000001n) }]);
    const table = await (await engineOver({ id: ['a', 'a'], date, x: [2, 1] })).history('CUMSUM(CS_SUM(x))');
    expect(table.column('value').toValues()).toEqual([1, 3]);
    expect([...table.column('time').chunks[0].values]).toEqual([1700000000000000001n, 1700000000000000002n]);

    const id = ['007', 'NA', 'TRUE', '__proto__', 'constructor'];
    const odd = await engineOver({ id, date: id.map(() => 0), ['__proto__']: [1, 2, 3, 4, 5], TRUE: [1, 1, 1, 1, 1] });
    const result = await odd.latest({ ['__proto__']: '__proto__ + `TRUE`' });
    expect(cells(result)).toEqual(id.map((name, i) => [name, 0, i + 2]));
  });

  it('are sorted in turns, so that other events get in', async () => {
    const date = Int32Array.from({ length: 3_000_000 }, (_, row) => -row);
    let turns = 0;
    const timer = setInterval(() => turns++, 0);
    await engineOver({ id: date.map((row) => row % 1000), date });
    clearInterval(timer);
    expect(turns).toBeGreaterThan(0);
  });

  it('may be absent altogether', async () => {
    const empty = await engineOver({ id: [], date: [], x: [] });
    expect([(await empty.history('DECILE(RSI(x))')).numRows, (await empty.latest('DECILE(RSI(x))')).numRows]).toEqual([
      0, 0,
    ]);
  });
});

it('explains stages, shared parts and lookback', () => {
  expect(engine.explain({ a: 'DECILE(SMA(Close, 5))', b: 'DIFF(SMA(Close, 5))' }).split('\n')).toEqual([
    'Stage 1, by id, reads Close',
    '  $1 = SMA(Close, 5)  (shared, 3 uses)',
    '  $3 = LAG($1, 1)',
    '  $4 = $1 - $3',
    'Stage 2, by time, reads $1',
    "  $2 = NTILE($1, 10, 'split')",
    'Stage 3, by id, reads $2',
    'a = $2: warm-up 4 rows, lookback 4 rows',
    'b = $4: warm-up 5 rows, lookback 5 rows',
  ]);
});
