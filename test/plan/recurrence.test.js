import { describe, expect, it } from 'vitest';
import { parse } from '../../src/expr/parse.js';
import { col, DataFrame, desc, expr, PREV, RECUR, recurrence, Window } from '../../src/index.js';
import { evaluate } from '../functions/naive.js';
import { engineOver, market, overSeries, random } from '../support/market.js';

const rows = (length) => ({ k: Array.from({ length }, (_, k) => k) });
const valuesOf = async (engine, formula) => (await engine.history(formula)).column('value').toArray();

describe('RECUR', () => {
  it.each([
    ['RECUR(PREV(1) + PREV(2), [0, 1])', rows(8), [0, 1, 1, 2, 3, 5, 8, 13]],
    ['RECUR(PREV(1) + PREV(2), [0, 1])', rows(1), [0]],
    ['RECUR(PREV(2) + 1, [0, 10])', rows(5), [0, 10, 1, 11, 2]],
    ['RECUR(PREV(1) * (6 - k + 1) / k, [1])', rows(7), [1, 6, 15, 20, 15, 6, 1]],
    ['RECUR(PREV(1) * (4 / k), [1])', rows(3), [1, 4, 8]],
    ['RECUR(k, [7])', rows(3), [7, 1, 2]],
    ['RECUR(PREV(), 7)', rows(2), [7, 7]],
    ['RECUR(PREV(1) + x, [x])', { x: [null, 1, 2, null, 3, Infinity] }, [null, 1, 3, null, 6, Infinity]],
    ["RECUR(PREV(1) + x, [x], gaps = 'skip')", { x: [null, 1, 2, Infinity, null, 3] }, [null, 1, 3, null, null, 6]],
    ['RECUR(PREV(1) + COALESCE(x, 0), [0])', { x: [null, 1, null, 3] }, [0, 1, 1, 4]],
    ['RECUR(PREV(1) + ROC(x, 1), [0])', { x: [1, 1, 0, 1, 2] }, [0, 0, -100, null, 0]],
    ['RECUR(x > 0 ? PREV(1) + 6 / x : PREV(1), [0])', { x: [1, 0, 2, 3] }, [0, 0, 3, 5]],
    ['RECUR(PREV(1) + 6 / x, [0])', { x: [1, 2, 0, 3] }, [0, 3, null, 5]],
    ["RECUR(side == 'buy' ? PREV(1) + 1 : 0, [0])", { side: ['buy', 'buy', 'buy', 'sell'] }, [0, 1, 2, 0]],
    ['RECUR(PREV(1) + RECUR(PREV(1) + 1, [0]), [0])', rows(4), [0, 1, 3, 6]],
    ['SMA(RECUR(PREV(1) * 2, [2]), 2)', rows(3), [null, 3, 6]],
    ['RECUR(POISSON_QUANTILE(0.9, PREV(1)), [2])', rows(3), [2, 4, 7]],
  ])('%s', async (formula, columns, expected) => {
    expect(await overSeries(formula, columns)).toEqual(expected);
  });

  it.each([
    ['PREV(1) + k', /belongs in the step/],
    ['RECUR(PREV(2), [0])', /needs 2 initial values/],
    ['RECUR(PREV(0), [0])', /k must be a whole number from 1/],
    ['RECUR(PREV(k), [0])', /varies from row to row/],
    ['RECUR(PREV(1), [])', /from 1 to 1000 initial values/],
    ['RECUR(PREV(1))', /needs a value for initial/],
    ['RECUR(PREV(1), [PREV(1)])', /initial value cannot use PREV/],
    ['RECUR(SMA(PREV(1), 3), [0])', /row by row/],
    ["RECUR(PREV(1), ['a'])", /needs a number/],
    ['RECUR(PREV(1, state = 2), [0])', /no state 2/],
    ["RECUR(SQRT(PREV(1)), [4], type = 'bigint')", /SQRT\(…\) is not exact/],
    ["RECUR(PREV(1) * 0.5, [4], type = 'bigint')", /0.5 is not one/],
    ["RECUR(PREV(1), [2 ^ 60], type = 'bigint')", /below 2\^53/],
  ])('refuses %s', async (formula, message) => {
    await expect(overSeries(formula, rows(3))).rejects.toThrow(message);
  });

  it('takes a list of ids after its initial values, and a PREV from a bound function', async () => {
    const engine = await engineOver(market({ series: 3, days: 3 }));
    engine.functions.bind('TWICE() = 2 * PREV(1)');
    expect([...(await valuesOf(engine, "RECUR(TWICE(), [1], ['S0001'])"))]).toEqual([1, 2, 4]);
    expect([...(await valuesOf(engine, RECUR(PREV().mul(3), [1])))].slice(0, 4)).toEqual([1, 3, 9, 1]);
  });

  it('goes on across the slices of long series, from a long list of initial values', async () => {
    const initial = Array.from({ length: 365 }, (_, i) => i);
    const values = await overSeries(RECUR('GREATEST(PREV(365), 0) + 365', initial), rows(20_000));
    expect(values).toEqual(rows(20_000).k);
  });

  it('agrees with a plain loop on random steps, and gives a series the same bits alone as among many', async () => {
    const next = random(3);
    const pick = (...items) => items[Math.floor(next() * items.length)];
    const leaf = () => pick('PREV(1)', 'PREV(1)', 'PREV(2)', 'PREV(3)', 'Close', 'Open', '3', '0.5');
    const linear = (depth) =>
      depth === 0
        ? leaf()
        : pick(
            `(${linear(depth - 1)} ${pick('+', '-')} ${linear(depth - 1)}) / 4`,
            `-${linear(depth - 1)} * (Open / 200)`,
          );
    const any = (depth) => {
      if (depth === 0) return leaf();
      const [a, b] = [any(depth - 1), any(depth - 1)];
      const choice = `(${a} ${pick('<', '>=', '!=')} ${leaf()} ? ${b} : ${leaf()})`;
      return pick(
        `(${a} ${pick('+', '-', '*', '/')} ${b})`,
        `${pick('LEAST', 'GREATEST')}(${a}, ${b})`,
        `ABS(${a})`,
        choice,
      );
    };
    const columns = market({ series: 41, days: 70, rough: true });
    // Regrouping a linear step can turn an infinity less another into a missing value, or back.
    for (const name of ['Open', 'Close'])
      columns[name] = columns[name].map((cell) => (cell === Infinity ? null : cell));
    const own = (_, row) => columns.id[row] === 'S0006';
    const one = Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells.filter(own)]));
    const [many, alone] = await Promise.all([engineOver(columns), engineOver(one)]);
    for (let i = 0; i < 30; i++) {
      const formula = `RECUR(${i % 2 ? linear(3) : `SQRT(ABS(${any(3)}) % 1000)`}, [1, Close, 2])`;
      const [actual, expected] = [await valuesOf(many, formula), evaluate(parse(formula), columns)];
      const agrees = (a, b) => Object.is(a, b) || Math.abs(a - b) <= (i % 2 ? 1e-10 : 0);
      expect(
        actual.findIndex((value, row) => !agrees(value, expected[row])),
        formula,
      ).toBe(-1);
      expect(await valuesOf(alone, formula), formula).toEqual(actual.filter(own));
    }
  });
});

describe('bigint recurrences', () => {
  const exact = (step, initial) => RECUR(step, initial, { type: 'bigint' });
  const overflow = { code: 'INTEGER_OVERFLOW' };

  it('has Fibonacci exactly up to F(92), and refuses the next', async () => {
    const fibonacci = exact('PREV(1) + PREV(2)', [0n, 1n]);
    const expected = [0n, 1n];
    while (expected.length < 93) expected.push(expected.at(-1) + expected.at(-2));
    await expect(overSeries(fibonacci, rows(94))).rejects.toMatchObject(overflow);
    expect(await overSeries(fibonacci, rows(93))).toEqual(expected);
    expect(expected[92]).toBe(7540113804746346429n);
  });

  it('reaches both ends of the range', async () => {
    expect((await overSeries(exact('2 * PREV(1) + 1', 0), rows(64))).at(-1)).toBe(2n ** 63n - 1n);
    expect((await overSeries(exact('2 * PREV(1) - 2', 0), rows(63))).at(-1)).toBe(2n - 2n ** 63n);
    expect((await overSeries(exact('PREV(1) * k', 1), rows(21))).at(-1)).toBe(2432902008176640000n);
    await expect(overSeries(exact('PREV(1) * k', 1), rows(22))).rejects.toMatchObject(overflow);
  });

  it.each([
    ['PREV(1) % 2 == 0 ? PREV(1) / 2 : 3 * PREV(1) + 1', 6, rows(5), [6n, 3n, 10n, 5n, 16n]],
    ['PREV(1) < 1e12 ? PREV(1) * PREV(1) : -1', 1e7, rows(4), [10n ** 7n, 10n ** 14n, -1n, 1n]],
    ['ABS(-PREV(1) - x) + (PREV(1) > 1 && x > 0.5)', 'x', { x: [1, null, 2, 3] }, [1n, null, 3n, 7n]],
    ['COALESCE(PREV(1) / x, 9)', -7, { x: [1, 2, 0] }, [-7n, -3n, 9n]],
  ])('%s', async (step, initial, columns, expected) => {
    expect(await overSeries(exact(step, initial), columns)).toEqual(expected);
  });

  it('refuses an input that is not whole, and an overflow that is only compared', async () => {
    await expect(overSeries(exact('PREV(1) + x', 0), { x: [1, 1.5] })).rejects.toMatchObject(overflow);
    await expect(overSeries(exact('PREV(1) * PREV(1) > 0', 1e10), rows(2))).rejects.toMatchObject(overflow);
  });

  it('works in latest and in workers, and is a float to other functions', async () => {
    const engine = await engineOver(market({ series: 12_000, days: 90 }), { threads: 2 });
    // A frame's first light query stays on the calling thread.
    await engine.history('RANK(Close)');
    const power = exact('PREV(1) < 1e15 ? PREV(1) * 2187 : PREV(1)', 1);
    const [row] = (await engine.latest({ power, half: power.div(2) })).toRows();
    expect(row).toMatchObject({ power: 3n ** 35n, half: Number(3n ** 35n) / 2 });
    await expect(engine.history(exact('PREV(1) * 3', 1))).rejects.toMatchObject(overflow);
    await engine.close();
  });
});

describe('recurrence', () => {
  it('runs states that use each other, on this row and on earlier ones', async () => {
    const x = [10, 12, 11, 15, 18];
    const { level, trend } = recurrence({
      trend: { initial: 0, step: '0.25 * (level - PREV(level)) + 0.75 * PREV(1)' },
      level: { initial: 'x', step: (prev) => col('x').add(prev('level')).add(prev('trend')).div(2) },
    });
    const [levels, trends] = [[10], [0]];
    for (const value of x.slice(1)) {
      levels.push((value + levels.at(-1) + trends.at(-1)) / 2);
      trends.push(0.25 * (levels.at(-1) - levels.at(-2)) + 0.75 * trends.at(-1));
    }
    expect(await overSeries(level, { x })).toEqual(levels);
    expect(await overSeries(expr(`${trend}`), { x })).toEqual(trends);
  });

  it('swaps, shares a step, and repeats a lone initial value', async () => {
    const { a, c } = recurrence({
      a: { initial: [1, 2], step: 'PREV(b, 2) + 1' },
      b: { initial: 10, step: 'PREV(a)' },
      c: { initial: 0, step: 'a' },
    });
    expect(await overSeries(a, rows(5))).toEqual([1, 2, 11, 11, 3]);
    expect(await overSeries(c, rows(5))).toEqual([0, 0, 11, 11, 3]);
  });

  it('runs backwards over a descending window, in exact integers', async () => {
    const states = { total: { initial: 'x', step: 'PREV(total) * 1000000007 + x' } };
    const { total } = recurrence(states, { type: 'bigint' });
    const frame = DataFrame.from({ id: [1, 2, 1, 1], t: [1, 1, 3, 2], x: [1n, 5n, 3n, 2n] });
    const backwards = frame.withColumn('total', total.over(Window.partitionBy('id').orderBy(desc('t'))));
    const totals = (await backwards.orderBy('id', 't').collect()).column('total').toValues();
    expect(totals).toEqual([3000000044000000162n, 3000000023n, 3n, 5n]);
  });

  it('tells a state from a column by letter case', async () => {
    const { stock } = recurrence({ stock: { initial: 'Stock', step: 'PREV(stock) + Stock' } });
    expect(await overSeries(stock, { Stock: [1, 2, 3] })).toEqual([1, 3, 6]);
  });

  it.each([
    [{}, /at least one state/],
    [{ a: { step: 'PREV(a)' } }, /has no initial/],
    [{ a: { initial: 0, setp: '1' } }, /step/],
    [{ level: { initial: 0, step: 'PREV(levle)' } }, /no state levle.*level/],
    [{ a: { initial: 0, step: 'b' }, b: { initial: 0, step: 'a + 1' } }, /a → b → a/],
  ])('refuses %j', (states, message) => {
    expect(() => recurrence(states)).toThrow(message);
  });
});
