import { expect, it } from 'vitest';
import { Engine, Table } from '../../src/index.js';
import { MemoryStream } from '../../src/store/streams/memory-stream.js';

const KEYS = { id: 'id', time: 't' };
const oneRow = () => Table.from({ id: ['a'], t: [0], x: [1], note: ['first'] });

/** Each job, with a size at which quadratic work would show. */
const JOBS = {
  'upserts that each bring a new string': [
    3000,
    async (engine, count) => {
      const frame = await engine.frames.bind('f', oneRow(), KEYS);
      await engine.subscribe('EMA(x, 3)', () => {});
      for (let t = 1; t <= count; t++) await frame.upsert([{ id: 'a', t, x: t, note: `note ${t}` }]);
      return frame.generation.rows.dictionaries.get('note').length - 1;
    },
  ],
  'upserts that each bring a new id': [
    1500,
    async (engine, count) => {
      const frame = await engine.frames.bind('f', oneRow(), KEYS);
      for (let t = 1; t <= count; t++) await frame.upsert([{ id: `${(t * 7919) % 100_003}`, t, x: t }]);
      return frame.describe().ids - 1;
    },
  ],
  'messages that each bring a new id': [
    1000,
    async (engine, count) => {
      const stream = new MemoryStream();
      const frame = await engine.frames.bind('f', oneRow(), { ...KEYS, stream });
      let applied;
      engine.onChange(() => applied());
      for (let t = 1; t <= count; t++) {
        stream.publish({ upsert: [{ id: `${t}`, t, x: t }] });
        await new Promise((resolve) => (applied = resolve));
      }
      return frame.describe().ids - 1;
    },
  ],
  'binding and unbinding frames': [
    400,
    async (engine, count) => {
      for (let i = 0; i < count; i++) await engine.frames.bind(`f${i}`, oneRow(), { ...KEYS, dataset: `d${i}` });
      const { length } = engine.frames.list();
      for (let i = 0; i < count; i++) await engine.frames.unbind(engine.frames.lookup(`f${i}`).name);
      return length;
    },
  ],
};

it.each(Object.keys(JOBS))('takes about ten times the CPU for ten times the %s', { timeout: 60_000 }, async (name) => {
  const [size, job] = JOBS[name];
  const cost = async (count) => {
    const engine = new Engine({ threads: 1 });
    const start = process.cpuUsage();
    expect(await job(engine, count)).toBe(count);
    const { user, system } = process.cpuUsage(start);
    await engine.close();
    return user + system;
  };
  await cost(size);
  const small = await cost(size);
  expect((await cost(10 * size)) / small).toBeLessThan(20);
});
