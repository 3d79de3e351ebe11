// What the functions of typed columns promise. One is tested by being declared, and fails without a reference.
import { describe, expect, it } from 'vitest';
import { matchArguments } from '../../src/expr/arguments.js';
import { isSetting } from '../../src/expr/declaration.js';
import { parse } from '../../src/expr/parse.js';
import { print } from '../../src/expr/print.js';
import { DECLARATIONS } from '../../src/functions/built-ins.js';
import * as q from '../../src/index.js';
import { engineOver, random } from '../support/market.js';
import { AGGREGATES, ROW_WISE, WINDOW_FUNCTIONS } from './column-references.js';

const { DataFrame, Window, expr } = q;
const [IDS, TIMES] = [['a', 'b', 'c'], 12];
const SECTORS = ['Energy', 'Banks', 'Tech', ' be\u{1F600}e ', 'straße', '', null];
const next = random(5);
const pick = (items) => items[Math.floor(next() * items.length)];
/** Generated rows in order of id and time. The times cross a new year and a change of the clocks. */
const rows = IDS.flatMap((id) =>
  Array.from({ length: TIMES }, (_, t) => ({
    id,
    date: new Date(Date.UTC(2020, 11, 1, 2, 3, 4) + t * 15.01 * 86_400_000),
    week: Math.floor(t / 2),
    Sector: pick(SECTORS),
    Stamp: t % 5 === 4 ? null : `${10 + t}/0${1 + (t % 9)}/2021 1${t % 7}:30`,
    Open: pick([1, 2, 3.5, 5, 8, null]),
    Close: pick([-2.5, 1, 1, 4, 7.25, 1e10]),
  })),
);
const columnsOf = (some) => Object.fromEntries(Object.keys(rows[0]).map((key) => [key, some.map((row) => row[key])]));
const frame = DataFrame.fromRows(rows);
const byId = Window.partitionBy('id').orderBy('date');
const declared = (kind) => DECLARATIONS.filter(({ body, category }) => category && body.kind === kind);
const valuesOf = async (table) => (await table).column('value').toValues();
const onFrame = (formula, of = frame) => valuesOf(of.select({ value: formula }).collect());
const newest = (values) => values.filter((_, row) => row % TIMES === TIMES - 1);
const nearly = (values) => values.map((x) => (x === null ? x : expect.closeTo(x, 9)));

describe.each(declared('map'))('$name', (declaration) => {
  const { name, example, parameters } = declaration;
  const zoned = parameters.some((parameter) => parameter.name === 'zone');
  const formulas = [example, ...(zoned ? [`${example.slice(0, -1)}, zone = 'America/New_York')`] : [])];

  function expectedOf(formula, inputs = rows) {
    const { values } = matchArguments(declaration, parse(formula));
    const cellOf = (node, row) => (node.kind === 'name' ? row[node.name] : (node.items?.map(cellOf) ?? node.value));
    const isMissing = (row) =>
      name !== 'concatWs' && values.some((node) => node.kind === 'name' && row[node.name] === null);
    return inputs.map((row) => (isMissing(row) ? null : ROW_WISE[name](...values.map((node) => cellOf(node, row)))));
  }

  /** The call with each column inside a wrapper. */
  const wrapped = (formula, wrap) => formula.replace(/\b(Sector|Stamp|date|Close|id)\b/g, wrap);

  it.each(formulas)('agrees with its reference through every door: %s', async (formula) => {
    const expected = expectedOf(formula);
    expect(new Set(expected.map(String)).size).toBeGreaterThan(1);
    const engine = await engineOver(columnsOf(rows));
    engine.functions.bind(`MINE(Sector, Stamp, date, Close, id) = ${formula}`);
    await engine.frames.define('extras', { derived: formula });
    const bound = 'MINE(Sector, Stamp, date, Close, id)';
    for (const form of [formula, formula.replace(name, name.toUpperCase()), bound]) {
      expect(await onFrame(form, frame.withFunctions(engine.functions))).toEqual(expected);
      expect(await valuesOf(engine.history(form))).toEqual(expected);
    }
    expect(await valuesOf(engine.history('derived'))).toEqual(expected);
    expect(await valuesOf(engine.latest(formula))).toEqual(newest(expected));
  });

  it('takes computed values, feeds other functions, and follows a subscription', async () => {
    const expected = expectedOf(example);
    const engine = await engineOver(columnsOf(rows));
    const chosen = wrapped(example, 'IF(CS_SUM(week) >= 0, $1, null)');
    expect(await valuesOf(engine.history(chosen))).toEqual(expected);
    const lagged = wrapped(example, 'LAG($1)');
    const shifted = await valuesOf(engine.history(lagged));
    const earlier = (
      await engine.history({ Sector: 'LAG(Sector)', Stamp: 'LAG(Stamp)', date: 'LAG(date)', Close: 'LAG(Close)' })
    ).toRows();
    for (const [row, cells] of earlier.entries()) if (row % TIMES === 0) cells.id = null;
    expect(shifted).toEqual(expectedOf(example, earlier));
    expect(await onFrame(expr(lagged).over(byId))).toEqual(shifted);

    const sizes = rows.map(({ date }, row) => {
      const isPeer = (other, i) => +other.date === +date && expected[i]?.valueOf() === expected[row].valueOf();
      return expected[row] === null ? null : rows.filter(isPeer).length;
    });
    expect(await valuesOf(engine.history(`CS_SUM(1 + 0 * week, by = ${example})`))).toEqual(sizes);

    const at = (t) => rows.filter((_, row) => row % TIMES === t);
    const live = await engineOver(columnsOf(IDS.flatMap((_, s) => rows.slice(s * TIMES, s * TIMES + 3))));
    let heard;
    const subscription = await live.subscribe({ now: example, before: lagged }, (table) => (heard = table));
    for (let t = 3; t < TIMES; t++) {
      await live.frames.lookup('prices').upsert(at(t));
      await expect.poll(() => heard.column('time').get(0), { interval: 1 }).toEqual(rows[t].date);
      const seen = ['now', 'before'].map((column) => heard.column(column).toValues());
      expect(seen).toEqual([expected, shifted].map((values) => values.filter((_, row) => row % TIMES === t)));
    }
    subscription.close();
  });

  it('has a builder or a method, which prints as it parses', async () => {
    expect(print(parse(example))).toBe(example);
    const args = parse(example).args.map((node, i) =>
      node.items
        ? node.items.map(({ value }) => value)
        : parameters[i] && isSetting(parameters[i])
          ? node.value
          : new q.Expr(node),
    );
    const built = Reflect.get(q, name)?.(...args) ?? args[0][name](...args.slice(1));
    expect(String(built)).toBe(example);
    expect(await onFrame(built)).toEqual(expectedOf(example));
  });

  it('refuses bad arguments alike on a frame and in an engine', async () => {
    const engine = await engineOver(columnsOf(rows));
    const given = parse(example).args.map((node) => print(node));
    const bad = [
      [`${name}()`, 'BAD_ARGUMENT'],
      [`${name}(${given}, bogus = 1)`, 'BAD_ARGUMENT'],
    ];
    for (const [i, parameter] of parameters.slice(0, given.length).entries()) {
      const code = isSetting(parameter) || parameter.kind === 'list' ? 'BAD_ARGUMENT' : 'TYPE_MISMATCH';
      if (parameter.kind !== 'any' && parameter.kind !== 'series' && !parameter.mayVary)
        bad.push([`${name}(${given.with(i, 'Close')})`, code]);
    }
    for (const [formula, code] of bad) {
      expect(() => frame.select({ formula }), formula).toThrow(expect.objectContaining({ code }));
      await expect(engine.history(formula), formula).rejects.toMatchObject({ code });
    }
  });
});

/** Two ways to call a builder, the second with every option set: its arguments, and those of its reference. */
function callsOf({ name, parameters }) {
  return [false, true].map((isVaried) => {
    const inputs = ['Open', 'week'];
    const values = parameters.map((parameter) => {
      if (!isSetting(parameter)) return inputs.shift();
      if (!isVaried && parameter.default !== undefined) return parameter.default;
      return { integer: isVaried ? 5 : 2, number: isVaried ? 0.9 : 0.25, boolean: true, value: -1 }[parameter.kind];
    });
    const named = parameters.flatMap((parameter, i) => (parameter.namedOnly ? [[parameter.name, values[i]]] : []));
    const built = Reflect.get(q, name)(...values.slice(0, values.length - named.length), Object.fromEntries(named));
    const argumentsIn = (group) =>
      values.map((value) => (typeof value === 'string' ? group.map((row) => row[value]) : value));
    return { built, argumentsIn };
  });
}

const groups = IDS.map((id) => rows.filter((row) => row.id === id));

describe.each(declared('aggregate'))('$name', (declaration) => {
  it.each(callsOf(declaration))(
    'agrees with its reference in groups and windows: %#',
    async ({ built, argumentsIn }) => {
      const reference = (group) => AGGREGATES[declaration.name](...argumentsIn(group));
      const expected = groups.map(reference);
      for (const batches of [frame, frame.repartition(5)])
        expect(await valuesOf(batches.groupBy('id').agg({ value: built }).collect())).toEqual(nearly(expected));
      expect(newest(await onFrame(built.over(Window.partitionBy('id'))))).toEqual(nearly(expected));

      const moving = built.over(byId.rowsBetween(-3, 0));
      if (['countDistinct', 'minBy', 'maxBy', 'mode'].includes(declaration.name)) {
        return expect(() => frame.select(moving)).toThrow(/takes whole partitions/);
      }
      const frames = groups.flatMap((group) => group.map((_, row) => group.slice(Math.max(0, row - 3), row + 1)));
      expect(await onFrame(moving)).toEqual(nearly(frames.map(reference)));
    },
  );
});

describe.each(declared('window'))('$name', (declaration) => {
  it.each(callsOf(declaration))('agrees with its reference: %#', async ({ built, argumentsIn }) => {
    const expected = groups.flatMap((group) => {
      const keys = group.map(({ week }) => week);
      return group.map((_, row) => WINDOW_FUNCTIONS[declaration.name]({ keys, row }, ...argumentsIn(group)));
    });
    expect(await onFrame(built.over(Window.partitionBy('id').orderBy('week')))).toEqual(nearly(expected));
    expect(() => frame.select(built.over(Window.partitionBy('id')))).toThrow(/needs a window with orderBy/);
  });
});
