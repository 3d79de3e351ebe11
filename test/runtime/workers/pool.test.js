import { afterEach, expect, it } from 'vitest';
import { Table } from '../../../src/data/table.js';
import { parse } from '../../../src/expr/parse.js';
import { BUILT_INS } from '../../../src/functions/built-ins.js';
import { buildPanel } from '../../../src/ops/build-panel.js';
import { expand } from '../../../src/plan/expand.js';
import { history } from '../../../src/runtime/history.js';
import { CALLING_THREAD } from '../../../src/runtime/runner.js';
import { launch } from '../../../src/runtime/workers/launch.js';
import { Pool } from '../../../src/runtime/workers/pool.js';
import { WorkerCache } from '../../../src/runtime/workers/worker-cache.js';
import { market } from '../../support/market.js';

const panelOf = (shape) => buildPanel(Table.from(market(shape)), { id: 'id', time: 'date' });
const large = panelOf({ series: 400, days: 1000, rough: true });
const scope = { functions: BUILT_INS, columns: new Map([['Close', { kind: 'float' }]]) };
const plan = expand([['value', parse('SMA(DECILE(RSI(Close)), 3)')]], scope);
const run = async (runner, options = {}, panel = large) =>
  (await history(panel, plan, runner, options)).column('value').toArray();
const expected = await run(CALLING_THREAD);
const isExpected = (values) =>
  values.length === expected.length && values.every((value, row) => Object.is(value, expected[row]));

const pools = [];
afterEach(() => Promise.all(pools.splice(0).map((pool) => pool.close())));

/** A pool of real workers, with a log of what they were sent. `kills(name)` says whether a kind of task ends its worker. */
function watchedPool(kills = () => false) {
  const log = { started: 0, tasks: 0, copied: 0 };
  const pool = new Pool(2, (onMessage, onDeath) => {
    const thread = launch((message) => doomed || onMessage(message), onDeath);
    let doomed = false;
    log.started++;
    const post = (message, transfer) => {
      if (message.kind === 'run') {
        log.tasks++;
        log.copied += message.buffers.filter(({ key, values }) => key !== undefined && values?.length > 4096).length;
      }
      thread.post(message, transfer);
      if (doomed || message.kind !== 'run' || !kills(message.name)) return;
      doomed = true;
      Promise.resolve(thread.stop()).then(() => onDeath('killed'));
    };
    return { ...thread, post };
  });
  pools.push(pool);
  return [pool, log];
}

it('starts workers only for large work', async () => {
  const [pool, log] = watchedPool();
  await run(pool, {}, panelOf({ series: 20, days: 100 }));
  expect(log.started).toBe(0);
  const progress = [];
  expect(isExpected(await run(pool, { onProgress: (step) => progress.push(step) }))).toBe(true);
  expect(log.started).toBe(2);
  expect(progress.at(-1)).toEqual({ done: log.tasks, total: log.tasks });
});

it('gives workers equal shares of the id partitions, however the first query was timed', () => {
  const threads = [{}, {}, {}];
  let running = threads.slice(0, 1);
  const cache = new WorkerCache(() => running);
  const jobs = Array.from({ length: 9 }, () => ({
    buffers: [{ length: 5000, values: new Float64Array(5000), shared: true }],
  }));
  const shares = (alive) => alive.map((thread) => jobs.filter((job) => cache.affinityOf(job) === thread).length);
  cache.assignAffinities(jobs.slice(0, 2));
  running = threads;
  cache.assignAffinities(jobs);
  expect(shares(threads)).toEqual([3, 3, 3]);
  running = threads.slice(1);
  cache.assignAffinities(jobs);
  expect(shares(threads)).toEqual([0, 5, 4]);
});

it('keeps queries apart when they run at once', async () => {
  const [pool] = watchedPool();
  expect((await Promise.all([run(pool), run(pool), run(pool)])).map(isExpected)).toEqual([true, true, true]);
});

it.each(['series', 'cross'])('replaces a worker that dies in a %s task, and tries again', async (kind) => {
  let deaths = 0;
  const [pool, log] = watchedPool((name) => name === kind && deaths++ === 0);
  expect(isExpected(await run(pool))).toBe(true);
  expect(log.started).toBe(3);
});

it('gives up on a task that keeps killing workers, and still serves the next', async () => {
  let deadly = true;
  const [pool] = watchedPool((name) => deadly && name === 'cross');
  await expect(run(pool)).rejects.toMatchObject({ code: 'WORKER_DIED' });
  deadly = false;
  expect(isExpected(await run(pool))).toBe(true);
});

it('stops when its signal aborts, on workers and on the calling thread', async () => {
  for (const runner of [watchedPool()[0], CALLING_THREAD]) {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('Enough'));
    await expect(run(runner, { signal: controller.signal, onProgress })).rejects.toThrow('Enough');
    expect(isExpected(await run(runner))).toBe(true);
  }
});

it('runs on the calling thread where workers are forbidden', async () => {
  const throwing = () => {
    throw new Error('Refused');
  };
  const failing = (_, onDeath) => {
    setTimeout(onDeath, 1, 'Refused');
    return { post() {}, hold() {}, stop() {} };
  };
  for (const launcher of [throwing, failing]) expect(isExpected(await run(new Pool(2, launcher)))).toBe(true);
});

it('fails a query that is cut off by close', async () => {
  const [pool] = watchedPool();
  const refused = expect(run(pool)).rejects.toMatchObject({ code: 'CLOSED' });
  await pool.close();
  await refused;
});

it("keeps a panel's first query on this thread if it is light, and sends the next", async () => {
  const [[pool, log], panel] = [watchedPool(), panelOf({ series: 400, days: 1000, rough: true })];
  expect(isExpected(await run(pool, {}, panel))).toBe(true);
  expect(log.started).toBe(0);
  expect(isExpected(await run(pool, {}, panel))).toBe(true);
  expect(log.tasks).toBeGreaterThan(0);
});

it("sends a panel's first query if it is heavy", async () => {
  const [[pool, log], panel] = [watchedPool(), panelOf({ series: 400, days: 1000 })];
  await history(panel, expand([['value', parse('CCI(Close, Close, Close, 400)')]], scope), pool, {});
  expect(log.tasks).toBeGreaterThan(0);
});
