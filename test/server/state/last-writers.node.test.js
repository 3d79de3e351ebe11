import { expect, it } from 'vitest';
import { LastWriters } from '../../../src/server/state/last-writers.js';
import { engineOver, random } from '../../support/market.js';

const SOURCE = { id: ['a', 'a', 'b'], date: [0, 1, 2], x: [-1, -2, -3], note: ['p', 'q', 'r'] };

async function replayed(changes) {
  const engine = await engineOver(SOURCE);
  for (const change of changes) await engine.frames.lookup('prices').apply(change);
  return (await engine.history({ x: 'x', note: 'note' })).toRows();
}

it.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'keeps few changes, which leave what all would from any point on: seed %i',
  async (seed) => {
    const next = random(seed);
    const key = () => ({ id: next() < 0.5 ? 'a' : 'b', date: Math.floor(next() * 4) });
    const cell = (value) => (next() < 0.5 ? undefined : next() < 0.2 ? null : value);
    const changes = Array.from({ length: 10 * seed }, (_, i) => ({
      delete: next() < 0.2 ? [key()] : [],
      upsert: next() < 0.9 ? [{ ...key(), x: cell(i), note: cell(`n${i}`) }] : [],
    }));
    const writers = new LastWriters((await engineOver(SOURCE)).frames.lookup('prices').generation.rows.layout);
    for (const [i, change] of changes.entries()) writers.note(change, i);
    const found = writers.found();
    const kept = changes.filter((_, i) => found.has(i));
    expect(kept.length).toBeLessThanOrEqual(8 * 4);
    for (const applied of [0, 5 * seed]) {
      expect(await replayed([...changes.slice(0, applied), ...kept])).toEqual(await replayed(changes));
    }
  },
);
