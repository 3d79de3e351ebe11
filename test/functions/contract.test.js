// What every function promises. A function is tested by being declared, and fails without a reference: one
// in references/, or TA-Lib itself, which test/talib compares it with.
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
import { TALIB_NAMES } from '../talib/names.js';
import { evaluate, references } from './naive.js';

const DAYS = 210;
const rough = market({ series: 17, days: DAYS, rough: true });
const CLEAN_DAYS = 300;
const clean = market({ series: 5, days: CLEAN_DAYS, seed: 2 });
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
const withHole = (cell) => {
  const holes = ['Open', 'High', 'Low', 'Close', 'Volume'].map((name) => [name, clean[name].with(HOLE, cell)]);
  return engineOver({ ...clean, ...Object.fromEntries(holes) });
};
const [holedEngine, spikedEngine] = await Promise.all([null, Infinity].map(withHole));
const isOwn = (row) => rough.id[row] === 'S0006';
const aloneEngine = await remade((cells) => cells.filter((_, row) => isOwn(row)));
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

/** One formula that reads every output of a call. */
const allOutputs = ({ outputs }, call) => outputs?.map((output) => `${call}.${output}`).join(' + ') ?? call;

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

/** These have no result until something has happened. */
const AWAIT_EVENTS = ['BARSSINCE', 'VALUEWHEN', 'PIVOTHIGH', 'PIVOTLOW'];

// Those of text, times and casts have their contract in column-contract.test.js.
describe.each(DECLARED.filter(({ example, body }) => example && body.kind !== 'map'))('$name', (declaration) => {
  const { name, example, parameters, outputs } = declaration;
  const each = outputs?.map((output) => `${example}.${output}`) ?? [example];
  const node = planOf(example);
  const onGaps = withGapOptions(declaration);
  const looksAhead = nodesBeneath([node]).some(needsWholeSeries);
  const crosses = nodesBeneath([node]).some(({ kind }) => kind === 'cross');

  it('has a reference', () => {
    expect(name in references || TALIB_NAMES.includes(name), 'add one to references/').toBe(true);
  });

  it.runIf(!(name in references) && onGaps.length > 0)('can skip gaps as if those rows were not there', async () => {
    const inputs = parse(example).args.filter(({ kind }) => kind !== 'literal');
    const sums = await history(inputs.map((input) => print(input)).join(' + '));
    const isWhole = (row) => Number.isFinite(sums[row]);
    const whole = await remade((cells) => cellsOf(cells, isWhole));
    const skipping = await history(allOutputs(declaration, onGaps[0]));
    expect(cellsOf(skipping, isWhole)).toEqual(await history(allOutputs(declaration, example), {}, whole));
  });

  it.runIf(!(name in references))('recovers from a missing or infinite row', async () => {
    for (const engine of [holedEngine, spikedEngine]) {
      expect((await history(allOutputs(declaration, example), {}, engine))[CLEAN_DAYS - 1]).not.toBeNaN();
    }
  });

  const compared = name in references ? [...formulasOf(declaration), ...onGaps, ...each.slice(1)] : [];
  it.each(compared)('agrees with its reference: %s', async (formula) => {
    const [actual, expected] = [await history(formula), evaluate(parse(formula), rough)];
    const wrong = actual.findIndex((value, row) => !isClose(value, expected[row]));
    expect(wrong, `${actual[wrong]} is not ${expected[wrong]}`).toBe(-1);
    expect(actual.some(Number.isFinite)).toBe(true);
  });

  it.skipIf(looksAhead)('gives the same bits however the rows are chunked', async () => {
    // A composed function's kernels get the other sizes under their own names, and single rows as a stream.
    const [sizes, withOptions] =
      declaration.body.kind === 'formula'
        ? [[13], [50]]
        : [
            [1, 2, 3, 7, 13, 100],
            [3, 13],
          ];
    for (const call of [example, ...onGaps]) {
      const formula = allOutputs(declaration, call);
      const whole = await history(formula);
      for (const days of call === example ? sizes : withOptions)
        expect(await inChunks(planOf(formula), days), formula).toEqual(whole);
    }
  });

  it.skipIf(crosses)('gives the same bits whatever the neighbouring series', async () => {
    const formula = allOutputs(declaration, example);
    expect(await history(formula, {}, aloneEngine)).toEqual(cellsOf(await history(formula), isOwn));
  });

  it.skipIf(looksAhead)('is not changed by later rows', async () => {
    const early = (row) => rough.date[row] <= day(70);
    expect(await history(example, { to: day(70) })).toEqual(cellsOf(await history(example), early));
    for (const formula of [example, ...onGaps].map((call) => allOutputs(declaration, call))) {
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
    for (const formula of each) {
      const first = (await history(formula, {}, cleanEngine)).findIndex(Number.isFinite);
      const { warmUp } = lookbackOf(planOf(formula));
      if (AWAIT_EVENTS.includes(name)) expect(first).toBeGreaterThanOrEqual(warmUp);
      else expect(first, formula).toBe(warmUp);
    }
  });

  it('refuses bad arguments', async () => {
    const refusal = { code: 'BAD_ARGUMENT' };
    await expect(history(`${name}()`)).rejects.toMatchObject(refusal);
    for (const parameter of parameters.filter(isSetting)) {
      const bad = {
        choice: ["'nonsense'", parameter.numbered ? 16 : 1],
        integer: [parameter.min + 0.5],
        number: [],
        value: [],
      }[parameter.kind];
      const outside = [parameter.min - 1, parameter.max + 1].filter(Number.isFinite);
      for (const value of [...bad, ...outside, ...(parameter.default === null ? [] : ['null']), 'Close']) {
        const formula = variant(declaration, (other) => (other === parameter ? value : undefined));
        await expect(history(formula), formula).rejects.toMatchObject(refusal);
      }
    }
  });

  it('prints as it parses', () => {
    for (const formula of [example, ...each]) expect(print(parse(formula))).toBe(formula);
  });

  const call = Object.entries(arrays).find(([key]) => key.toUpperCase() === name.replaceAll('_', ''))?.[1];
  it.skipIf(!['row', 'series', 'cross', 'formula'].includes(declaration.body.kind))(
    'is the same as a builder, on arrays and row by row',
    async () => {
      const { args } = parse(example);
      const expected = await Promise.all(each.map((formula) => history(formula)));
      const fieldsOf = (result) => outputs?.map((output) => result[output]) ?? [result];
      const built = Reflect.get(root, name)(...args.map((node) => new root.Expr(node)));
      expect(await history(built)).toEqual(expected[0]);
      expect(await Promise.all(fieldsOf(built).map((formula) => history(formula)))).toEqual(expected);

      // Arrays have no ids.
      if (name === 'OF') return;
      const own = (row) => (crosses ? +rough.date[row] === +day(60) : rough.id[row] === 'S0006');
      const given = [];
      for (const node of args)
        given.push(node.kind === 'literal' ? node.value : Float64Array.from(cellsOf(await history(print(node)), own)));
      const copies = structuredClone(given);
      const wanted = expected.map((values) => cellsOf(values, own));
      expect(fieldsOf(call(...given)).map((values) => [...values])).toEqual(wanted);
      expect(given).toEqual(copies);

      if (crosses || looksAhead || !isTimeSeries(declaration, BUILT_INS)) return;
      const stream = call.stream(...given.filter((arg) => typeof arg !== 'object'));
      const columns = given.filter((arg) => typeof arg === 'object');
      const fed = [...columns[0].keys()].map((row) => {
        stream.push(...columns.map(() => 1));
        return stream.revise(...columns.map((column) => column[row]));
      });
      if (declaration.givesFirst) expect(fed).toEqual(wanted[0]);
      else expect(fed.map(fieldsOf)).toEqual(fed.map((_, row) => wanted.map((values) => values[row])));
    },
  );
});

it('has an example for every function that can be called on its own', () => {
  expect(BUILT_INS.list().filter(({ example, name }) => !example && name !== 'PREV')).toEqual([]);
});

it('gives the same bits on any number of threads', async () => {
  const columns = market({ series: 70, days: 600, rough: true });
  columns.Stamp = columns.id.map((_, row) => `${10 + (row % 19)}/03/2021 09:30`);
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

it('gives a live view the same bits as history', async () => {
  const formulas = Object.fromEntries(
    BUILT_INS.list()
      .filter((one) => one.example && isTimeSeries(one, BUILT_INS) && one.name !== 'LEAD')
      .map((one) => [one.name, allOutputs(one, one.example)]),
  );
  const rowsWhere = (keep) =>
    Object.fromEntries(
      Object.entries(clean).map(([name, cells]) => [name, cellsOf(cells, (row) => keep(clean.date[row]))]),
    );
  const engine = new root.Engine();
  const early = root.DataFrame.from(rowsWhere((date) => date < day(CLEAN_DAYS - 3)));
  const prices = await engine.frames.bind('prices', early, { id: 'id', time: 'date' });
  let shown;
  const subscription = await engine.subscribe(formulas, (table) => {
    shown = table;
  });
  for (const last of [3, 2, 1].map((back) => day(CLEAN_DAYS - back))) {
    await prices.upsert(Table.from(rowsWhere((date) => +date === +last)));
    const expected = (await cleanEngine.history(formulas, { from: last, to: last })).toRows();
    await expect.poll(() => shown.toRows()).toEqual(expected);
  }
  subscription.close();
});
