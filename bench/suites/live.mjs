// Live updates: from `upsert` to the delivered result.
import { RSI } from 'trading-signals';
import { DataFrame, Engine } from '../../dist/index.js';
import { assertClose, compare, quick, report, selected, time } from '../harness.mjs';
import { market, random, shuffled } from '../market.mjs';

const [SERIES, DAYS, TICKS] = quick ? [50, 40, 20] : [3000, 252, 1000];
const ONE = { value: 'DECILE(RSI(Close, 14))' };
const TWENTY = Object.fromEntries(
  ['RSI', 'EMA', 'SMA', 'ROC', 'STDDEV'].flatMap((name) =>
    [5, 10, 14, 20].map((n) => [`${name}${n}`, `DECILE(${name}(Close, ${n}))`]),
  ),
);

/**
 * Gives a function that makes the next bar. The prices are drawn beforehand. `arrange` chooses and orders a bar's rows,
 * and each date is sent `versions` times.
 */
function bars(series, days, { arrange = (rows) => rows, versions = 1 } = {}) {
  const next = random(7);
  const ids = market(series, 1).id;
  const pool = Array.from({ length: 64 }, () =>
    arrange(ids.map((id, s) => ({ id, date: new Date(0), Close: (20 + (s % 180)) * (0.9 + 0.2 * next()) }))),
  );
  const dates = pool.map(() => new Date(0));
  for (const [i, bar] of pool.entries()) for (const row of bar) row.date = dates[i];
  let sent = 0;
  return () => {
    dates[sent % 64].setTime(Date.UTC(2010, 0, 1 + days + Math.floor(sent / versions)));
    return pool[sent++ % 64];
  };
}

async function live(days, formulas, series = SERIES, { keep, ...feed } = {}) {
  const { id, date, Close } = market(series, days);
  const engine = new Engine();
  const frame = await engine.frames.bind('prices', DataFrame.from({ id, date, Close }), {
    id: 'id',
    time: 'date',
    keep,
  });
  let result;
  if (formulas) await engine.subscribe(formulas, (table) => (result = table));
  const nextBar = bars(series, days, feed);
  return { engine, frame, tick: () => frame.upsert(nextBar()).then(() => result) };
}

/** One RSI object for each id, and a sort for the deciles. */
function tradingSignals(series, days) {
  const { id, Close } = market(series, days);
  const byId = new Map(Array.from(new Set(id), (name) => [name, new RSI(14)]));
  for (const [row, name] of id.entries()) byId.get(name).update(Close[row], false);
  const [nextBar, values, order] = [bars(series, days), new Float64Array(series), [...Array(series).keys()]];
  return () => {
    const bar = nextBar();
    for (let s = 0; s < series; s++) values[s] = byId.get(bar[s].id).update(bar[s].Close, false);
    const sorted = order.toSorted((a, b) => values[b] - values[a]);
    const deciles = new Float64Array(series);
    for (let place = 0; place < series; place++) deciles[sorted[place]] = 1 + Math.floor((10 * place) / series);
    return deciles;
  };
}

/** Times new bars for all ids or, with `back`, corrections of one id's row that is that many from the end. */
async function latencies(name, formulas, { days = DAYS, series = SERIES, ticks = TICKS, back, ...shape } = {}) {
  if (!selected(name)) return;
  const [{ engine, frame, tick }, { id }] = [await live(days, formulas, series, shape), market(series, 1)];
  const date = new Date(Date.UTC(2010, 0, 1 + days - back));
  const times = [];
  for (let i = 0; i < 1.3 * ticks; i++) {
    const start = performance.now();
    await (back ? frame.upsert([{ id: id[(37 * i) % series], date, Close: 20 + i / ticks }]) : tick());
    times.push(performance.now() - start);
  }
  const sorted = times.slice(-ticks).sort((a, b) => a - b);
  const [p50, p99] = [0.5, 0.99].map((q) => sorted[Math.floor(q * ticks)]);
  report(name, `p50 ${p50.toPrecision(3)} ms, p99 ${p99.toPrecision(3)} ms`, { p50, p99 });
  await engine.close();
}

for (const series of new Set([SERIES, 50, 1])) {
  const name = `a bar for ${series} ids to DECILE(RSI)`;
  if (!selected(name)) continue;
  const check = (table, deciles) => assertClose(table.column('value').toArray(), deciles);
  const peers = { 'trading-signals': { run: tradingSignals(series, DAYS), check, target: series > 50 ? 2 : 1 } };
  await compare(name, { rows: series, ours: (await live(DAYS, ONE, series)).tick, peers, seconds: 0.7 });
}
await latencies(`latency, 1 formula, ${DAYS} days`, ONE);
await latencies(`latency, 1 formula, ${10 * DAYS} days`, ONE, { days: 10 * DAYS });
await latencies(`latency, 20 formulas, ${DAYS} days`, TWENTY);
const COUPLED = 'SMA(RANK(ROC(Close, 5)), 10)';
const few = { ticks: TICKS / 5 };
for (const formula of [COUPLED, 'RECUR(PREV(1) > Close ? 0.99 * PREV(1) : Close, [0])', 'MEDIAN(Close, 100)']) {
  await latencies(`latency, ${formula}`, formula, few);
}
for (const formula of ['SMA(Close, 5000)', 'MEDIAN(Close, 5000)']) {
  await latencies(`latency, ${formula}, 50 ids`, formula, { ...few, series: 50, days: 24 * DAYS });
}
const chance = random(5);
const SHAPES = {
  'all ids': {},
  'seven ids in ten': { arrange: (rows) => rows.filter(() => chance() < 0.7) },
  'one id in thirty': { arrange: (rows) => rows.filter((_, s) => s % 30 === 0) },
  'ids in another order': { arrange: (rows) => shuffled({ rows }).rows },
  'five versions of each bar': { versions: 5 },
  'under keep': { keep: DAYS },
  'ten times the ids': { series: 10 * SERIES, days: 30 },
};
for (const [name, shape] of Object.entries(SHAPES)) {
  await latencies(`latency, SMA(Close, 14), ${name}`, 'SMA(Close, 14)', { ...few, ...shape });
}
for (const formula of ['SMA(Close, 200)', 'ROC(Close, 200)']) await latencies(`latency, ${formula}`, formula, few);
for (const back of [1, 10, DAYS - 20]) {
  await latencies(`a correction ${back} back, ${ONE.value}`, ONE, { back });
  await latencies(`a correction ${back} back, ${COUPLED}`, COUPLED, { back, ticks: TICKS / 20 });
}

if (selected('ingestion')) {
  const { tick } = await live(DAYS);
  const hundredBars = async () => {
    for (let i = 0; i < 100; i++) await tick();
  };
  const rowsPerSecond = Math.round((100 * SERIES * 1000) / (await time(hundredBars, { seconds: 0.5 })));
  report('ingestion', `${rowsPerSecond.toLocaleString('en-US')} rows a second`, { rowsPerSecond });
}

if (selected('memory over revisions')) {
  const [{ frame }, next, revisions] = [await live(DAYS, ONE, 50), random(3), quick ? 500 : 100_000];
  const { id } = market(50, 1);
  const megabytes = [];
  for (let i = 1; i <= revisions; i++) {
    const date = new Date(Date.UTC(2010, 0, DAYS - (next() < 0.1 ? Math.floor(next() * DAYS) : 0)));
    await frame.upsert([{ id: id[i % 50], date, Close: 20 + next() }]);
    if (i % (revisions / 5) > 0) continue;
    // Array buffers are freed in the background after a collection.
    for (const _ of [1, 2]) await new Promise((resolve) => setTimeout(resolve, 20, globalThis.gc()));
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    megabytes.push(Number(((heapUsed + arrayBuffers) / 2 ** 20).toFixed(1)));
  }
  report('memory over revisions', `${megabytes.join(', ')} MB, after each fifth of ${revisions}`, { megabytes });
}
