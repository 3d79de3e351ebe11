// No public call ignores an argument or an option.
import { describe, expect, it } from 'vitest';
import * as arrays from '../../src/api/arrays/index.js';
import * as client from '../../src/client/index.js';
import { DECLARATIONS } from '../../src/functions/built-ins.js';
import * as q from '../../src/index.js';
import * as io from '../../src/io/index.js';
import { engineOver, market } from '../support/market.js';

const { col, DataFrame, Window } = q;
const rows = market({ series: 2, days: 3 });
const frame = DataFrame.from(rows);
const engine = await engineOver(rows);
const table = await frame.collect();
const byId = Window.partitionBy('id').orderBy('date');
const declared = new Map(DECLARATIONS.map((declaration) => [declaration.name, declaration]));

const TOO_MANY = /takes (no arguments|at most \d+ argument)/;
const many = (argument) => Array.from({ length: 16 }, () => argument);
const refusal = (call) => expect((async () => call())()).rejects;
const isClass = (value) => String(value).startsWith('class');
const functionsOf = (module) =>
  Object.entries(module).filter(([, value]) => !isClass(value) && value instanceof Function);

function methodsOf(object) {
  const names = [];
  for (let owner = object; owner !== Object.prototype && owner !== Function.prototype; ) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(owner));
    names.push(
      ...own.flatMap(([name, { value }]) => (value instanceof Function && name !== 'constructor' ? name : [])),
    );
    owner = Object.getPrototypeOf(owner);
  }
  return names;
}

describe('too many arguments', () => {
  /** Those that use any number. */
  const VARIADIC = 'select drop distinct orderBy partitionBy groupBy agg repartition transform'.split(' ');
  const objects = {
    DataFrame,
    Table: q.Table,
    frame,
    table,
    column: table.column('Close'),
    groups: frame.groupBy('id'),
    expression: q.when('Close > 0', 1),
    Window,
    engine,
    functions: engine.functions,
    frames: engine.frames,
    managed: engine.frames.lookup('prices'),
    client: new client.Client('http://localhost:1'),
  };

  it.each([...Object.keys(objects), 'snapshot'])('are refused by every method of %s', async (key) => {
    const object = objects[key] ?? (await engine.snapshot());
    const names = methodsOf(object).filter((name) => !VARIADIC.includes(name));
    expect(names.length).toBeGreaterThan(1);
    for (const name of names) await refusal(() => object[name](...many('Close'))).toThrow(`${name} takes`);
  });

  it.each([...functionsOf(q), ...functionsOf(io)])('are refused by %s', async (name, call) => {
    if (declared.get(name)?.variadic) return expect(String(call(...many('Close'))).split(',')).toHaveLength(16);
    // An upper-case builder is checked when it meets a frame, and a generator when it is read.
    const use = (result) => (result instanceof q.Expr ? frame.select(result) : (result.next?.() ?? result));
    await refusal(() => use(call(...many('Close')))).toThrow(TOO_MANY);
  });

  it.each(functionsOf(arrays))('are refused by %s on arrays', async (name, call) => {
    const last = { least: 1, greatest: 9, coalesce: 1 }[name];
    if (last) expect([...call(...many([name === 'coalesce' ? null : 5]), [last])]).toEqual([last]);
    else if (name === 'residual') expect(call(...many(2).with(0, [1, 2]))).toHaveLength(2);
    else await refusal(() => call(...many(2).with(0, [1, 2]))).toThrow(/too many arguments|takes at most/);
  });

  it('are refused by constructors, streams and a transform in text', async () => {
    await refusal(() => new q.Engine({}, {})).toThrow(TOO_MANY);
    await refusal(() => arrays.sma.stream(2).push(1, 2)).toThrow(TOO_MANY);
    await refusal(() => frame.transform('F(df)', 14)).toThrow(TOO_MANY);
  });

  it('do not include what Array.map passes, or a trailing undefined', () => {
    const names = ['Open', 'Close'];
    expect([col, q.lit, q.expr, q.sum, q.desc].map((build) => String(names.map(build)[1]))).toEqual([
      'Close',
      "'Close'",
      'Close',
      'sum(Close)',
      "desc(Close, 'last')",
    ]);
    expect(frame.limit(1, undefined).columns).toEqual(frame.columns);
  });
});

describe('options', () => {
  it.each(functionsOf(q).filter(([name]) => declared.has(name) && !['PREV', 'RECUR'].includes(name)))(
    'that %s does not have are refused',
    async (_, call) => {
      await refusal(() => frame.select(call({ bogus: 1 }))).toThrow(/has no (option|parameter) bogus/);
    },
  );

  it.each(functionsOf(arrays).filter(([name]) => name !== 'configure'))(
    'that %s on arrays does not have are refused',
    (_, call) => refusal(() => call([1, 2], { bogus: 1 })).toThrow(/has no option bogus/),
  );

  it.each([
    [() => q.corr('Open', 'Close', { method: 'spearman' }), /corr has no option method/],
    [() => q.mode('id', 'Sector'), /mode takes at most 1 argument/],
    [() => q.desc('Close', { null: 'first' }), /Did you mean nulls/],
    [() => frame.select(q.first('Close', { ignoreNulls: 'no' })), /ignoreNulls must be true or false/],
    [() => frame.select(q.month('date', { zone: 'Mars/Olympus' })), /no time zone/],
    [() => frame.select({ m: "month(date, zon = 'UTC')" }), /Did you mean zone/],
    [() => frame.select({ u: 'upper(id, Sector)' }), /upper takes at most 1 argument/],
    [() => frame.select(q.lag('Close').over(byId).over(Window.orderBy('id'))), /has its windows already/],
    [() => frame.collect(new AbortController().signal), /must be an object/],
    [() => engine.latest('Close', new Map([['at', '2020-01-01']])), /must be an object/],
  ])('are not dropped by %s', (call, message) => refusal(call).toThrow(message));

  it('describe a function that is bound from an object', () => {
    engine.functions.bind({ name: 'TWICE', inputs: ['x'], formula: '2 * x' }, { description: 'Doubled.' });
    expect(engine.functions.lookup('TWICE').description).toBe('Doubled.');
  });
});
