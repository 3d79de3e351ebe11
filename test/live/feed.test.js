import { expect, it } from 'vitest';
import { day, engineOver } from '../support/market.js';

const valuesOf = (table, name = 'value') => table.column(name).toValues();

it('forgets text that no row has any longer, while subscriptions and snapshots stay right', async () => {
  const engine = await engineOver({ id: ['a', 'a', 'b'], date: [day(0), day(1), day(0)], note: ['m', 'x', 'z'] });
  const frame = engine.frames.lookup('prices');
  const [snapshot, live] = [await engine.snapshot(), []];
  await engine.subscribe('note', (table) => (live[0] = valuesOf(table)));
  await engine.subscribe('LAG(note, 1)', (table) => (live[1] = valuesOf(table)));
  for (let i = 0; i < 700; i++) {
    await frame.upsert([{ id: 'a', date: day(1), note: `order ${i}` }]);
    expect(live).toEqual([
      [`order ${i}`, 'z'],
      ['m', null],
    ]);
  }
  expect(frame.generation.rows.dictionaries.get('note').length).toBeLessThan(300);
  expect(valuesOf(await engine.history('note'))).toEqual(['m', 'order 699', 'z']);
  expect(valuesOf(await snapshot.history('note'))).toEqual(['m', 'x', 'z']);
});

it('gives a new subscriber the error, not the last result, of formulas that no longer run', async () => {
  const engine = await engineOver({ id: ['a'], date: [day(0)], x: [1] });
  await engine.subscribe('x', () => {}, { onError() {} });
  await engine.frames.unbind('prices');
  await expect(engine.subscribe('x', () => {})).rejects.toMatchObject({ code: 'NO_FRAME' });
});

it('keeps a 64-bit recurrence exact, and recovers from its overflow', async () => {
  const big = 2n ** 30n + 1n;
  const engine = await engineOver({ id: ['a', 'a'], date: [day(0), day(1)], n: [big, big] });
  const [frame, seen] = [engine.frames.lookup('prices'), []];
  const onError = ({ code }) => seen.push(code);
  await engine.subscribe("RECUR(PREV(1) * n, [n], type = 'bigint')", (t) => seen.push(...valuesOf(t)), { onError });
  for (const n of [3n, big, 5n]) await frame.upsert([{ id: 'a', date: day(2), n }]);
  await frame.delete([{ id: 'a', date: day(2) }]);
  expect(seen).toEqual([big * big, 3n * big * big, 'INTEGER_OVERFLOW', 5n * big * big, big * big]);
});

it('serves other subscribers while one throws and one writes', async () => {
  const engine = await engineOver({ id: ['a'], date: [day(0)], x: [1] });
  const [frame, seen, errors] = [engine.frames.lookup('prices'), [], []];
  await engine.subscribe('x', () => JSON.parse('{'), { onError: (error) => errors.push(error) });
  await engine.subscribe('x', (table) => seen.push(...valuesOf(table)));
  await engine.subscribe(
    'x',
    (table) => valuesOf(table)[0] < 3 && frame.upsert([{ id: 'a', date: day(0), x: seen.at(-1) + 1 }]),
  );
  await expect.poll(() => seen, { interval: 1 }).toEqual([1, 2, 3]);
  expect(errors).toHaveLength(3);
});
