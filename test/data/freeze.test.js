import { expect, it } from 'vitest';
import { col, DataFrame, Engine, lit, Table, Window } from '../../src/index.js';

/** The paths to all that can be edited in a value. Storage is left out: typed arrays cannot be frozen. */
function editable(value, path = '') {
  if (typeof value !== 'object' || value === null) return [];
  const members = value instanceof Map ? [...value] : Object.entries(value);
  if (value instanceof Map) expect(() => value.delete('nothing'), path).toThrow(TypeError);
  return [
    ...(Object.isFrozen(value) ? [] : [path]),
    ...members.flatMap(([key, member]) => editable(member, `${path}.${key}`)),
  ];
}

const rows = () => Table.from({ id: ['a', 'b'], time: [new Date(0), new Date(1)], x: [1, 2] });

it('freezes tables, columns, types and schemas', async () => {
  const frame = DataFrame.from(rows()).withColumn('y', 'x > 1').cast({ x: 'integer' });
  for (const shared of [rows(), await frame.collect(), frame.schema, frame.groupBy('id').count().schema]) {
    expect(editable(shared)).toEqual([]);
  }
  expect(() => {
    rows().schema[2].type.kind = 'string';
  }).toThrow(TypeError);
});

it('freezes declarations, expressions and windows', () => {
  const { functions } = new Engine();
  functions.bind('TWICE(x, n = 2) = n * SMA(x, 3)');
  for (const shared of [...functions.list(), functions.lookup('+'), Window, col('x').add(1).node]) {
    expect(editable(shared)).toEqual([]);
  }
});

it('freezes what an engine gives to several callers', async () => {
  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('f', rows(), { id: 'id', time: 'time' });
  const given = [];
  await engine.subscribe('x', (...args) => void given.push(...args));
  await frame.upsert([{ id: 'a', time: new Date(2), x: 3 }]);
  const snapshot = await engine.snapshot();
  given.push(await engine.history('DECILE(x)'), snapshot.generations, frame.describe().offsets);
  expect(given.flatMap((shared) => editable(shared))).toEqual([]);
  expect(Object.isFrozen(frame.generation)).toBe(true);
  await engine.close();
});

it("copies a caller's schema and dates, and leaves them unfrozen", async () => {
  const schema = [{ name: 'x', type: { kind: 'float' } }];
  const frame = DataFrame.fromSource({ schema, partitions: 1, read: () => Table.from({ x: [1] }) });
  const date = new Date(5);
  const dated = lit(date);
  schema[0].type.kind = 'string';
  date.setTime(6);
  expect(await frame.withColumn('at', dated).head()).toEqual([{ x: 1, at: new Date(5) }]);
});
