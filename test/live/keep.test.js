import { describe, expect, it } from 'vitest';
import { Engine } from '../../src/index.js';
import { random } from '../support/market.js';
import { batchesOf, TICK_KEYS } from '../support/ticks.js';

const MINUTE = 60_000;
const TYPES = { id: 'string', at: 'timestamp', x: 'float', note: 'string' };
const KINDS = { latest: {}, closes: { on: 'close' }, history: { history: true } };

/** What each kind of subscription hears of some batches, with `keep` and without. They must hear the same. */
async function expectSame(keep, formulas, batches, { kinds = KINDS, setUp, between } = {}) {
  const [kept, whole] = await Promise.all(
    [keep, undefined].map(async (own) => {
      const engine = new Engine({ threads: 1 });
      const frame = await engine.frames.bind('m1', TYPES, { ...TICK_KEYS, every: '1m', keep: own });
      await setUp?.(engine, own);
      const heard = {};
      for (const [kind, options] of Object.entries(kinds)) {
        const onError = (error) => expect.soft(error).toBeUndefined();
        heard[kind] = [];
        await engine.subscribe(formulas, (table) => heard[kind].push(table.toRows()), { ...options, onError });
      }
      for (const [index, batch] of batches.entries()) {
        await frame.upsert(batch);
        await between?.(engine, index);
      }
      return { heard, rows: frame.describe().rows };
    }),
  );
  expect(kept.rows).toBeLessThan(whole.rows);
  expect(kept.heard).toEqual(whole.heard);
}

const rowsAt = (minutes, ids = ['A', 'B']) =>
  minutes.flatMap((minute) =>
    ids.map((id, i) => ({ id, at: minute * MINUTE, x: Math.sin(minute + i), note: `${id} ${minute}` })),
  );
const upTo = (count, step = 1, first = 0) => Array.from({ length: count }, (_, i) => first + i * step);

describe.each([5, '30m'])('under keep: %j, a subscription has its values', (keep) => {
  it.each([8, 600])('when a window by duration outgrows its state, in batches of up to %i', async (most) => {
    const formulas = {
      total: 'CUMSUM(x)',
      mean: "SMA(x, '3h', minPeriods = 1)",
      middle: "MEDIAN(x, '150m')",
      before: "LAG(x, '2h')",
      daily: "MAX(x, '4h', minPeriods = 1, reset = dateTrunc('12h', at))",
    };
    const minutes = [...upTo(40, 10), ...upTo(400, 1, 400)];
    const batches = batchesOf(random(most), minutes, most).map((some) => rowsAt(some));
    await expectSame(keep, formulas, batches);
  });

  it('when texts come and go, also beneath a time-series function', async () => {
    const batches = batchesOf(random(1), upTo(700), 30).map((some) => rowsAt(some));
    await expectSame(keep, { total: 'CUMSUM(x)', note: 'note' }, batches);
    await expectSame(keep, { total: 'CUMSUM(x)', note: 'LAG(note, 40)' }, batches);
  });

  it('when a joined frame changes, and when other frames come and go', async () => {
    const setUp = (engine, own) =>
      engine.frames.resample('m2', 'm1', { every: '2m', columns: { y: 'sum(x)' }, keep: own && '40m' });
    const between = (engine, index) =>
      index % 2 ? engine.frames.unbind('other') : engine.frames.bind('other', { k: 'string', z: 'float' }, { id: 'k' });
    const batches = upTo(60).map((minute) => rowsAt([minute]));
    const formulas = { total: 'CUMSUM(x - COALESCE(y, 0))', slow: 'EMA(y, 3)', place: 'RANK(y)' };
    await expectSame(keep, formulas, batches, { setUp, between });
    await expectSame(keep, 'CUMSUM(x)', batches, { between });
  });
});

it('goes on for an id that comes back after all its rows were dropped', async () => {
  const batches = [
    rowsAt(upTo(10)),
    ...upTo(70, 1, 3000).map((minute) => rowsAt([minute], ['B'])),
    ...upTo(3, 1, 3070).map((minute) => rowsAt([minute])),
  ];
  const { closes, history } = KINDS;
  const formulas = { total: 'CUMSUM(x)', mean: "SMA(x, '3d', minPeriods = 1)" };
  await expectSame('1h', formulas, batches, { kinds: { closes, history } });
});

it('ignores a change to a row that is past it, and refuses to resume closes across it', async () => {
  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('m1', TYPES, { ...TICK_KEYS, keep: '3m' });
  await frame.upsert(rowsAt(upTo(10), ['A']));
  await frame.upsert({ id: 'A', at: MINUTE, x: 5 });
  expect((await engine.history('x')).column('time').toValues()).toEqual([7, 8, 9].map((at) => new Date(at * MINUTE)));
  const bars = [];
  const resume = (minute) =>
    engine.subscribe('x', (_, { bar }) => bars.push(bar), { on: 'close', after: new Date(minute * MINUTE) });
  await expect(resume(5)).rejects.toMatchObject({ code: 'BARS_DROPPED' });
  await resume(6);
  expect(bars).toEqual(['1970-01-01T00:07:00.000Z', '1970-01-01T00:08:00.000Z']);
});
