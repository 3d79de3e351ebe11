import { expect, it } from 'vitest';
import { Engine, Table } from '../../src/index.js';
import { random } from '../support/market.js';

it('finds each retained state as it was, through binds, changes, views and unbinds', async () => {
  const next = random(3);
  const engine = new Engine({ threads: 1, retain: { generations: 12 } });
  const { frames } = engine;
  await frames.bind('base', Table.from({ id: ['a'], t: [0], zero: [0] }), { id: 'id', time: 't' });
  const values = new Map();
  const states = [];
  for (let step = 1; step <= 60; step++) {
    const name = 'abc'[Math.floor(3 * next())];
    const frame = frames.lookup(name);
    if (values.has(name) && (!frame || next() < 0.4)) {
      await frames.unbind(name);
      values.delete(name);
    } else {
      if (frame) await frame.upsert([{ id: 'a', t: 0, [name]: step }]);
      else if (next() < 0.4) await frames.define(name, { [name]: `zero + ${step}` });
      else await frames.bind(name, Table.from({ id: ['a'], t: [0], [name]: [step] }), { id: 'id', time: 't' });
      values.set(name, step);
    }
    states.push([engine.epoch, new Map(values)]);
    const [epoch, expected] = states.at(-1 - Math.floor(next() * Math.min(13, states.length)));
    const snapshot = await engine.snapshot({ epoch });
    for (const column of 'abc') {
      const found = await snapshot.latest(column).then(
        (table) => table.column('value').get(0),
        ({ code }) => code,
      );
      expect(found).toBe(expected.get(column) ?? 'UNKNOWN_COLUMN');
    }
    snapshot.release();
  }
  await expect(engine.snapshot({ epoch: states.at(-14)[0] })).rejects.toMatchObject({ code: 'NOT_RETAINED' });
});
