import { expect, it } from 'vitest';
import { Engine } from '../../src/index.js';
import { random } from '../support/market.js';

const IDS = ['A', 'B', 'C', 'D', 'E'];
const TYPES = { id: 'string', t: 'float', x: 'float', y: 'float' };
const FORMULAS = {
  total: 'CUMSUM(x)',
  odd: 'SUM(x, 7)',
  even: 'STDDEV(x, 8)',
  shortest: 'MAX(x, 2)',
  paired: 'CORR(x, y, 5)',
  before: 'LAG(x, 3)',
  middle: 'MEDIAN(y, 4)',
  nested: 'SMA(EMA(x, 3), 4)',
};

it.each([
  [1, undefined],
  [2, 100],
  [3, 200],
])('follows bars for all ids or some, in any order, revised and corrected (seed %i, keep %s)', async (seed, keep) => {
  const next = random(seed);
  const [engine, whole] = [new Engine({ threads: 1 }), new Engine({ threads: 1 })];
  const frames = [
    await engine.frames.bind('f', TYPES, { id: 'id', time: 't', keep }),
    await whole.frames.bind('f', TYPES, { id: 'id', time: 't' }),
  ];
  let live;
  await engine.subscribe(FORMULAS, (table) => (live = table));
  const cell = () => (next() < 0.02 ? null : 1e3 * next());
  for (let step = 0, now = 0; step < 450; step++) {
    const kind = next();
    if (kind < 0.75) now++;
    const t = kind < 0.95 ? now : now - Math.floor(90 * next());
    const ids = step % 100 < 70 ? IDS : IDS.filter(() => next() < 0.6);
    const rows = (step % 3 ? ids : ids.toReversed()).map((id) => ({ id, t, x: cell(), y: cell() }));
    for (const frame of frames) await frame.upsert(rows);
    if (step % 5 === 0 || kind >= 0.95) expect(live.toRows()).toEqual((await whole.latest(FORMULAS)).toRows());
  }
});
