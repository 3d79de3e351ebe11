import { expect, it, vi } from 'vitest';
import { day, engineOver, market } from '../../support/market.js';

const bar = (t, x) => [{ id: 'a', date: day(t), x }];
async function seriesOf(x, options) {
  const engine = await engineOver({ id: x.map(() => 'a'), date: x.map((_, t) => day(t)), x }, options);
  const seen = [];
  return { engine, frame: engine.frames.lookup('prices'), seen, note: (t) => void seen.push(t.column('value').get(0)) };
}

it('gives RSI row by row as in batch', async () => {
  const { engine, frame, seen, note } = await seriesOf([1]);
  await engine.subscribe('RSI(x, 2)', note);
  for (const [t, x] of [2, 1, 2].entries()) await frame.upsert(bar(t + 1, x));
  expect(seen).toEqual([null, null, 50, 75]);
});

it('revises the last row in place, and ignores a repeat', async () => {
  const { engine, frame, seen, note } = await seriesOf([3, 1, 2, 4, 6]);
  const live = await engine.subscribe('SMA(x, 3)', note);
  expect([await frame.upsert(bar(4, 9)), await frame.upsert(bar(4, 9))]).toEqual([1, 1]);
  expect((await engine.history('x')).numRows).toBe(5);
  live.close();
  await frame.upsert(bar(5, 1));
  expect(seen).toEqual([4, 5]);
});

it.each([
  ['BAD_ROW', bar(2, '7')],
  ['BAD_ROW', [{ id: 'a', x: 1 }]],
  ['BAD_ROW', [{ id: 'a', date: day(2), X: 1 }]],
  ['BAD_ROW', [{ id: 'a', date: '2020-02-30', x: 1 }]],
  ['DUPLICATE_ROW', bar(1, 3)],
])('applies nothing of a batch with a %s: %j', async (code, bad) => {
  const [{ engine, frame }, beforeApply] = [await seriesOf([1]), vi.fn()];
  await expect(frame.upsert([...bar(1, 2), ...bad], { beforeApply })).rejects.toMatchObject({ code });
  expect(beforeApply).not.toHaveBeenCalled();
  await expect(frame.upsert(bar(1, 2), { beforeApply: () => Promise.reject(new Error('full')) })).rejects.toThrow(
    'full',
  );
  expect((await engine.history('x')).numRows).toBe(1);
});

it('keeps nanosecond times apart', async () => {
  const at = (digit) => `2023-11-14T22:13:20.00000000${digit}Z`;
  const engine = await engineOver({ id: ['__proto__'], date: [at(1)], x: [1] });
  let live;
  await engine.subscribe('CUMSUM(x)', (table) => (live = table));
  for (const digit of [3, 2])
    await engine.frames.lookup('prices').upsert([{ id: '__proto__', date: at(digit), x: digit }]);
  expect(live.column('value').get(0)).toBe(6);
});

it('gives a slow subscriber only the newest result', async () => {
  const { engine, frame, seen, note } = await seriesOf([0]);
  let resume;
  await engine.subscribe('x', (table) => new Promise((resolve) => ([resume] = [resolve, note(table)])));
  for (let x = 1; x <= 50; x++) await frame.upsert(bar(x, x));
  resume();
  await vi.waitFor(() => expect(seen).toEqual([0, 50]));
});

it('looks up the past, pins functions, and frees on the last release', async () => {
  const { engine, frame } = await seriesOf([1], { retain: { generations: 1 } });
  engine.functions.bind('F(v) = v');
  const [{ epoch }, first] = [engine, await engine.snapshot()];
  await frame.upsert(bar(0, 2));
  const second = await engine.snapshot({ epoch });
  engine.functions.bind('F(v) = -v', { replace: true });
  await frame.upsert(bar(0, 3));
  await expect(engine.snapshot({ asOf: day(0) })).rejects.toMatchObject({ code: 'NOT_RETAINED' });
  first.release();
  expect((await second.latest('F(x)')).column('value').get(0)).toBe(1);
  expect(await second.latest('F(x)')).toBe(await second.latest('F(x)'));
  expect(engine.frames.memory().generations).toBe(3);
  second.release();
  expect(engine.frames.memory()).toMatchObject({ generations: 2, holders: 0 });
  await expect(second.latest('x')).rejects.toMatchObject({ code: 'RELEASED' });
});

it('stops the longest-running query under pressure', async () => {
  const engine = await engineOver(market({ series: 100, days: 3000 }), { threads: 2, retain: { bytes: 1000 } });
  const query = expect(engine.history('DECILE(RSI(Close))')).rejects.toMatchObject({ code: 'RECLAIMED' });
  await engine.frames.unbind('prices');
  await query;
  expect(engine.frames.memory()).toMatchObject({ retainedBytes: 0, holders: 0 });
  await engine.close();
});

it('refuses a subscription that was still starting when the engine closed', async () => {
  const { engine, note, seen } = await seriesOf([1, 2]);
  const refused = expect(engine.subscribe('x', note)).rejects.toMatchObject({ code: 'CLOSED' });
  await engine.close();
  await refused;
  expect(seen).toEqual([]);
});
