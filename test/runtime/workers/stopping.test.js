import { afterEach, describe, expect, it } from 'vitest';
import { DataFrame, Engine, expr, Table, Window } from '../../../src/index.js';
import { Pool } from '../../../src/runtime/workers/pool.js';

/** One call of its kernel takes tens of seconds, and cannot pause. */
const SLOW = 'CCI(Close, Close, Close, 100000)';

function oneSeries(rows) {
  const time = Int32Array.from({ length: rows }, (_, row) => row);
  return Table.from({ id: new Array(rows).fill('A'), time, Close: Float64Array.from(time, Math.sin) });
}

const table = oneSeries(200_000);
const toClose = [];
afterEach(() => Promise.all(toClose.splice(0).map((open) => open.close())));

async function engineWith(rows, threads) {
  const engine = new Engine({ threads });
  toClose.push(engine);
  return [engine, await engine.frames.bind('prices', rows, { id: 'id', time: 'time' })];
}

/** The signal's timer can fire only if the event loop is free, and then the work must reject for that reason. */
async function expectToStop(start) {
  const started = Date.now();
  await expect(start(AbortSignal.timeout(50))).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(Date.now() - started).toBeLessThan(5000);
}

describe.each([1, 2])('with threads: %i, a kernel that cannot pause is stopped', (threads) => {
  it.each([
    ['history', (engine, signal) => engine.history(SLOW, { signal })],
    ['latest', (engine, signal) => engine.latest(`CUMSUM(${SLOW})`, { signal })],
    ['a subscription', (engine, signal) => engine.subscribe(SLOW, () => {}, { signal })],
    ['a formula that also works on text', (engine, signal) => engine.history(`${SLOW} + LENGTH(id)`, { signal })],
  ])('in %s', async (_, start) => {
    const [engine] = await engineWith(table, threads);
    await expectToStop((signal) => start(engine, signal));
    expect((await engine.latest('Close')).column('value').toArray()[0]).toBe(Math.sin(199_999));
  });

  it('in a DataFrame', async () => {
    const frame = DataFrame.from(table).withColumn('cci', expr(SLOW).over(Window.partitionBy('id').orderBy('time')));
    await expectToStop((signal) => frame.collect({ signal, threads }));
  });
});

it('gives the same values from the worker of a one-thread engine, beside JavaScript or not', async () => {
  const [engine] = await engineWith(oneSeries(50_000), 1);
  const values = async (formula) => Array.from((await engine.history(formula)).column('value').toArray());
  const alone = await values('CCI(Close, Close, Close, 6000) + 1');
  expect(alone.filter(Number.isFinite)).toHaveLength(44_001);
  expect(await values('CCI(Close, Close, Close, 6000) + LENGTH(id)')).toEqual(alone);
});

it('pauses within one long series on the calling thread', async () => {
  const [engine] = await engineWith(oneSeries(3_000_000), 1);
  const progress = [];
  const controller = new AbortController();
  const beforeRun = () => void setTimeout(() => controller.abort(new Error('Enough')));
  const options = { signal: controller.signal, beforeRun, onProgress: (step) => progress.push(step) };
  await expect(engine.history('CCI(Close, Close, Close, 200)', options)).rejects.toThrow('Enough');
  expect(progress).toEqual([]);
});

describe('a pool', () => {
  const jobOf = (name, steps) => ({ kind: { name, longestSteps: () => steps }, task: {}, buffers: [] });

  /** A pool whose workers never answer a job named `endless`, and answer any other at once unless they are on one. */
  function poolOf(threads) {
    const workers = [];
    const pool = new Pool(threads, (onMessage) => {
      const worker = { isStuck: false, isStopped: false };
      workers.push(worker);
      setTimeout(onMessage, 0, { kind: 'ready' });
      const post = ({ name }) => {
        worker.isStuck ||= name === 'endless';
        if (!worker.isStuck) setTimeout(onMessage, 0, { kind: 'done', values: [] });
      };
      return { post, hold() {}, stop: () => void (worker.isStopped = true) };
    });
    toClose.push(pool);
    return [pool, workers];
  }

  it('stops the worker of an abandoned job, and no other', async () => {
    const [pool, workers] = poolOf(2);
    const controller = new AbortController();
    const abandoned = pool.run([jobOf('quick', 1), jobOf('endless', 1)], controller.signal);
    await expect.poll(() => workers.some(({ isStuck }) => isStuck)).toBe(true);
    controller.abort(new Error('Enough'));
    await expect(abandoned).rejects.toThrow('Enough');
    await expect
      .poll(() => workers.map(({ isStuck, isStopped }) => isStuck === isStopped), { timeout: 5000 })
      .toEqual([true, true]);
  });

  it('stops it too if the job was abandoned because its batch failed', async () => {
    const [pool, workers] = poolOf(2);
    const onDone = () => {
      throw new Error('Failed');
    };
    await expect(
      pool.run([jobOf('endless', 1), jobOf('quick', 1), jobOf('quick', 1)], undefined, onDone),
    ).rejects.toThrow('Failed');
    await expect.poll(() => workers[0].isStopped, { timeout: 5000 }).toBe(true);
  });

  it('sends no job to wait behind a long one', async () => {
    const [pool, workers] = poolOf(2);
    pool.run([jobOf('endless', Infinity)]).catch(() => {});
    await expect.poll(() => workers[0].isStuck).toBe(true);
    let done = 0;
    await pool.run([jobOf('quick', 1), jobOf('quick', 1), jobOf('quick', 1)], undefined, () => done++);
    expect(done).toBe(3);
  });
});
