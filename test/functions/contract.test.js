// What every function promises. A function is tested by being declared, and fails without a reference.
import { describe, expect, it } from 'vitest';
import * as arrays from '../../src/api/arrays/index.js';
import { Table } from '../../src/data/table.js';
import { matchArguments } from '../../src/expr/arguments.js';
import { isSetting } from '../../src/expr/declaration.js';
import { parse } from '../../src/expr/parse.js';
import { print } from '../../src/expr/print.js';
import { isTimeSeries } from '../../src/expr/time-series.js';
import { BUILT_INS } from '../../src/functions/built-ins.js';
import * as root from '../../src/index.js';
import { buildPanel } from '../../src/ops/build-panel.js';
import { expand } from '../../src/plan/expand.js';
import { lookbackOf } from '../../src/plan/lookback.js';
import { needsWholeSeries, nodesBeneath } from '../../src/plan/node.js';
import { Codec } from '../../src/runtime/codec.js';
import { execute } from '../../src/runtime/execute.js';
import { countEarly, upTo } from '../../src/runtime/panel/select.js';
import { CALLING_THREAD } from '../../src/runtime/runner.js';
import { day, engineOver, market } from '../support/market.js';
import { evaluate, references } from './naive.js';

const DAYS = 210;
const rough = market({ series: 17, days: DAYS, rough: true });
const clean = market({ series: 5, days: 300, seed: 2 });
const [roughEngine, cleanEngine] = await Promise.all([engineOver(rough), engineOver(clean)]);
const isLater = (row) => rough.date[row] > day(70);
const remade = (change) =>
  engineOver(Object.fromEntries(Object.entries(rough).map(([name, cells]) => [name, change(cells, name)])));
/** The same rows up to day 70. After it one engine has none, and the other has only their keys. */
const cutEngine = await remade((cells) => cells.filter((_, row) => !isLater(row)));
const blankedEngine = await remade((cells, name) =>
  name === 'id' || name === 'date' ? cells : cells.map((cell, row) => (isLater(row) ? null : cell)),
);
const HOLE = 100;
const holes = ['Open', 'High', 'Low', 'Close', 'Volume'].map((name) => [name, clean[name].with(HOLE, null)]);
const holedEngine = await engineOver({ ...clean, ...Object.fromEntries(holes) });
const panel = buildPanel(Table.from(rough), { id: 'id', time: 'date' });
const scope = { functions: BUILT_INS, columns: new Map(panel.fields.map(({ name, type }) => [name, type])) };

const numbers = (table) =>
  table
    .column('value')
    .toValues()
    .map((cell) => Number(cell ?? Number.NaN));
const history = async (formula, options, engine = roughEngine) => numbers(await engine.history(formula, options));
const isClose = (a, b) => Object.is(a, b) || Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
const cellsOf = (values, keep) => values.filter((_, row) => keep(row));

/** The example, with some of its arguments replaced. */
function variant(declaration, replace) {
  const { values } = matchArguments(declaration, parse(declaration.example));
  const parts = declaration.parameters.map(
    (parameter, i) => `${parameter.name} = ${replace(parameter, i) ?? print(values[i])}`,
  );
  return `${declaration.name}(${parts.join(', ')})`;
}

/** The example, and the same with short and long windows, the last of each choice, and groups and masks. */
function formulasOf(declaration) {
  if (declaration.body.kind === 'recurrence') return [declaration.example];
  if (!declaration.parameters.some((parameter) => isSetting(parameter) || parameter.namedOnly))
    return [declaration.example];
  const grouped = { by: 'Sector', where: 'Volume > 3000' };
  return [
    declaration.example,
    variant(declaration, ({ name, kind, min, max }, i) =>
      name === 'minPeriods' ? 1 : kind === 'integer' ? Math.min(Math.max(min, 1) + (i % 2), max) : undefined,
    ),
    variant(declaration, ({ name, kind, max, choices }, i) =>
      name === 'minPeriods'
        ? undefined
        : kind === 'integer'
          ? Math.min(31 + i, max)
          : kind === 'choice'
            ? `'${choices.at(-1)}'`
            : grouped[name],
    ),
  ];
}

/** The example with each option on gaps that it takes. */
function withGapOptions(declaration) {
  const { example, parameters, body } = declaration;
  if (!isTimeSeries(declaration, BUILT_INS) || body.kind === 'recurrence') return [];
  const partial = parameters.some(({ name }) => name === 'minPeriods');
  const options = ["gaps = 'skip'", ...(partial ? ['minPeriods = 3', "minPeriods = 3, gaps = 'skip'"] : [])];
  return options.map((option) => `${example.slice(0, -1)}, ${option})`);
}

const planOf = (formula) => expand([['value', parse(formula)]], scope).outputs[0].node;

/** A node's values with the rows fed `days` days at a time, each run resuming from the state of the last. */
async function inChunks(node, days) {
  const bySeries = panel.idPartitions[0].parts[0].counts.reduce((all) => all.concat([[]]), []);
  const codec = new Codec();
  let resume = [];
  for (let first = 0; first < DAYS; first += days) {
    const [
      {
        ids,
        parts: [part],
      },
    ] = upTo(panel, +day(first + days - 1)).idPartitions;
    const done = countEarly(part, (time) => time < +day(first));
    const [starts, counts] = [
      part.starts.map((start, s) => start + done[s]),
      part.counts.map((count, s) => count - done[s]),
    ];
    const chunk = { ...panel, idPartitions: [{ ids, parts: [{ ...part, starts, counts }] }] };
    const context = { runner: CALLING_THREAD, codec, resume };
    const { values, states } = await execute(chunk, [{ node, rows: [{ counts }] }], context);
    const left = [...values[0][0]];
    for (const [s, count] of counts.entries()) bySeries[s].push(...left.splice(0, count));
    resume = states;
  }
  return bySeries.flat();
}

/** The built-in functions, with an id of the generated rows in the example that names one. */
const DECLARED = BUILT_INS.list().map((own) =>
  own.name === 'OF' ? { ...own, example: own.example.replace('SPY', 'S0000') } : own,
);

// Those of text, times and casts have their contract in column-contract.test.js.
describe.each(DECLARED.filter(({ example, body }) => example && body.kind !== 'map'))('$name', (declaration) => {
  const { name, example, parameters } = declaration;
  const node = planOf(example);
  const onGaps = withGapOptions(declaration);
  const looksAhead = nodesBeneath([node]).some(needsWholeSeries);
  const crosses = nodesBeneath([node]).some(({ kind }) => kind === 'cross');

  it.each([...formulasOf(declaration), ...onGaps])('agrees with its reference: %s', async (formula) => {
    expect(references, 'add a reference').toHaveProperty([name]);
    const [actual, expected] = [await history(formula), evaluate(parse(formula), rough)];
    const wrong = actual.findIndex((value, row) => !isClose(value, expected[row]));
    expect(wrong, `${actual[wrong]} is not ${expected[wrong]}`).toBe(-1);
    expect(actual.some(Number.isFinite)).toBe(true);
  });

  it.skipIf(looksAhead)('gives the same bits however the rows are chunked', async () => {
    for (const formula of [example, ...onGaps]) {
      const whole = await history(formula);
      for (const days of formula === example ? [1, 2, 3, 7, 13, 100] : [3, 13])
        expect(await inChunks(planOf(formula), days), formula).toEqual(whole);
    }
  });

  it.skipIf(crosses)('gives the same bits whatever the neighbouring series', async () => {
    const own = (row) => rough.id[row] === 'S0006';
    const alone = await engineOver(
      Object.fromEntries(Object.entries(rough).map(([key, cells]) => [key, cellsOf(cells, own)])),
    );
    expect(await history(example, {}, alone)).toEqual(cellsOf(await history(example), own));
  });

  it.skipIf(looksAhead)('is not changed by later rows', async () => {
    const early = (row) => rough.date[row] <= day(70);
    expect(await history(example, { to: day(70) })).toEqual(cellsOf(await history(example), early));
    for (const formula of [example, ...onGaps]) {
      const expected = cellsOf(await history(formula), early);
      expect(cellsOf(await history(formula, {}, blankedEngine), early), formula).toEqual(expected);
      expect(await history(formula, {}, cutEngine), formula).toEqual(expected);
    }
  });

  it.skipIf(looksAhead)("does not depend on today's row under LAG", async () => {
    const today = (row) => +rough.date[row] === +day(71);
    for (const formula of [example, ...onGaps].map((inner) => `LAG(${inner})`)) {
      const expected = cellsOf(await history(formula), today);
      expect(cellsOf(await history(formula, {}, blankedEngine), today), formula).toEqual(expected);
    }
  });

  it.runIf(declaration.body.kind === 'series' && node.gaps === 'restart')(
    'covers the same rows as any window of its length',
    async () => {
      const inputs = parse(example).args.slice(0, node.inputs.length).map(print);
      const counts = await history(`COUNT(${inputs.join(' + ')}, ${node.window.rows})`);
      expect((await history(example)).map(Number.isFinite)).toEqual(counts.map((count) => count === node.window.rows));
    },
  );

  const alongTime = nodesBeneath([node]).filter(({ kind }) => kind === 'series');
  it.runIf(name !== 'COUNT' && alongTime.length > 0 && alongTime.every(({ window }) => window))(
    'never reaches over a gap for an older row',
    async () => {
      const [whole, holed] = [await history(example, {}, cleanEngine), await history(example, {}, holedEngine)];
      const isReached = (row) => row >= HOLE && row <= HOLE + lookbackOf(node).lookback;
      const agrees = (value, row) => isClose(value, whole[row]) || (Number.isNaN(value) && isReached(row));
      expect(holed.findIndex((value, row) => !agrees(value, row))).toBe(-1);
      expect(holed[HOLE + lookbackOf(node).lookback]).toBeNaN();
    },
  );

  it('has the declared warm-up', async () => {
    expect((await history(example, {}, cleanEngine)).findIndex(Number.isFinite)).toBe(lookbackOf(node).warmUp);
  });

  it('refuses bad arguments', async () => {
    const refusal = { code: 'BAD_ARGUMENT' };
    await expect(history(`${name}()`)).rejects.toMatchObject(refusal);
    for (const parameter of parameters.filter(isSetting)) {
      const bad = { choice: ["'nonsense'", 1], integer: [parameter.min + 0.5], number: [], value: [] }[parameter.kind];
      const outside = [parameter.min - 1, parameter.max + 1].filter(Number.isFinite);
      for (const value of [...bad, ...outside, ...(parameter.default === null ? [] : ['null']), 'Close']) {
        const formula = variant(declaration, (other) => (other === parameter ? value : undefined));
        await expect(history(formula), formula).rejects.toMatchObject(refusal);
      }
    }
  });

  it('prints as it parses', () => {
    expect(print(parse(example))).toBe(example);
  });

  const call = Object.entries(arrays).find(([key]) => key.toUpperCase() === name.replaceAll('_', ''))?.[1];
  it.skipIf(!['row', 'series', 'cross', 'formula'].includes(declaration.body.kind))(
    'is the same as a builder, on arrays and row by row',
    async () => {
      const { args } = parse(example);
      const expected = await history(example);
      expect(await history(Reflect.get(root, name)(...args.map((node) => new root.Expr(node))))).toEqual(expected);

      // Arrays have no ids.
      if (name === 'OF') return;
      const own = (row) => (crosses ? +rough.date[row] === +day(60) : rough.id[row] === 'S0006');
      const given = [];
      for (const node of args)
        given.push(node.kind === 'literal' ? node.value : Float64Array.from(cellsOf(await history(print(node)), own)));
      const copies = structuredClone(given);
      expect([...call(...given)]).toEqual(cellsOf(expected, own));
      expect(given).toEqual(copies);

      if (crosses || looksAhead || lookbackOf(node).lookback === 0) return;
      const stream = call.stream(...given.filter((arg) => typeof arg !== 'object'));
      const columns = given.filter((arg) => typeof arg === 'object');
      const fed = [...columns[0].keys()].map((row) => {
        stream.push(...columns.map(() => 1));
        return stream.revise(...columns.map((column) => column[row]));
      });
      expect(fed).toEqual(cellsOf(expected, own));
    },
  );
});

it('has an example for every function that can be called on its own', () => {
  expect(BUILT_INS.list().filter(({ example, name }) => !example && name !== 'PREV')).toEqual([]);
});

it('gives the same bits on any number of threads', async () => {
  const columns = market({ series: 150, days: 1500, rough: true });
  const formulas = Object.fromEntries(DECLARED.flatMap(({ name, example }) => (example ? [[name, example]] : [])));
  const [one, three] = await Promise.all([1, 3].map((threads) => engineOver(columns, { threads })));
  const [expected, actual] = [await one.history(formulas), await three.history(formulas)];
  await three.close();
  for (const name of Object.keys(formulas)) {
    const [a, b] = [actual, expected].map((table) => table.column(name).toArray());
    expect(
      a.findIndex((value, row) => !Object.is(value?.valueOf(), b[row]?.valueOf())),
      name,
    ).toBe(-1);
  }
});
