// What every function promises. A function is tested by being declared, and fails without a reference.
import { describe, expect, it } from 'vitest';
import * as arrays from '../../src/api/arrays/index.js';
import { Table } from '../../src/data/table.js';
import { matchArguments } from '../../src/expr/arguments.js';
import { isSetting } from '../../src/expr/declaration.js';
import { parse } from '../../src/expr/parse.js';
import { print } from '../../src/expr/print.js';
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
const panel = buildPanel(Table.from(rough), { id: 'id', time: 'date' });
const scope = { functions: BUILT_INS, columns: new Map(panel.fields.map(({ name, type }) => [name, type])) };

const numbers = (table) =>
  table
    .column('value')
    .toValues()
    .map((cell) => Number(cell ?? Number.NaN));
const history = async (formula, options, engine = roughEngine) => numbers(await engine.history(formula, options));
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
    variant(declaration, ({ kind, min, max }, i) =>
      kind === 'integer' ? Math.min(Math.max(min, 1) + (i % 2), max) : undefined,
    ),
    variant(declaration, ({ name, kind, max, choices }, i) =>
      kind === 'integer' ? Math.min(31 + i, max) : kind === 'choice' ? `'${choices.at(-1)}'` : grouped[name],
    ),
  ];
}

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

// Those of text, times and casts have their contract in column-contract.test.js.
describe.each(BUILT_INS.list().filter(({ example, body }) => example && body.kind !== 'map'))(
  '$name',
  (declaration) => {
    const { name, example, parameters } = declaration;
    const [{ node }] = expand([['value', parse(example)]], scope).outputs;
    const looksAhead = nodesBeneath([node]).some(needsWholeSeries);
    const crosses = nodesBeneath([node]).some(({ kind }) => kind === 'cross');

    it.each(formulasOf(declaration))('agrees with its reference: %s', async (formula) => {
      expect(references, 'add a reference').toHaveProperty([name]);
      const [actual, expected] = [await history(formula), evaluate(parse(formula), rough)];
      const close = (a, b) => Object.is(a, b) || Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
      const wrong = actual.findIndex((value, row) => !close(value, expected[row]));
      expect(wrong, `${actual[wrong]} is not ${expected[wrong]}`).toBe(-1);
      expect(actual.some(Number.isFinite)).toBe(true);
    });

    it.skipIf(looksAhead)('gives the same bits however the rows are chunked', async () => {
      const whole = await history(example);
      for (const days of [1, 2, 3, 7, 13, 100]) expect(await inChunks(node, days)).toEqual(whole);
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
    });

    it('has the declared warm-up', async () => {
      expect((await history(example, {}, cleanEngine)).findIndex(Number.isFinite)).toBe(lookbackOf(node).warmUp);
    });

    it('refuses bad arguments', async () => {
      const refusal = { code: 'BAD_ARGUMENT' };
      await expect(history(`${name}()`)).rejects.toMatchObject(refusal);
      for (const parameter of parameters.filter(isSetting)) {
        const bad = { choice: ["'nonsense'", 1], integer: [parameter.min + 0.5], number: [] }[parameter.kind];
        const outside = [parameter.min - 1, parameter.max + 1].filter(Number.isFinite);
        for (const value of [...bad, ...outside, 'null', 'Close']) {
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

        const own = (row) => (crosses ? +rough.date[row] === +day(60) : rough.id[row] === 'S0006');
        const given = [];
        for (const node of args)
          given.push(
            node.kind === 'literal' ? node.value : Float64Array.from(cellsOf(await history(print(node)), own)),
          );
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
  },
);

it('has an example for every function that can be called on its own', () => {
  expect(BUILT_INS.list().filter(({ example, name }) => !example && name !== 'PREV')).toEqual([]);
});

it('gives the same bits on any number of threads', async () => {
  const columns = market({ series: 150, days: 1500, rough: true });
  const formulas = Object.fromEntries(
    BUILT_INS.list().flatMap(({ name, example }) => (example ? [[name, example]] : [])),
  );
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
