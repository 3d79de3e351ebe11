// The main job: DECILE(RSI(Close, 14)) on every date, from bound data to a readable column. Nothing is cached.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import * as aq from 'arquero';
import pl from 'nodejs-polars';
import { RSI } from 'trading-signals';
import {
  assertClose,
  compare,
  holdLiveHeap,
  median,
  quick,
  report,
  reportTarget,
  selected,
  settledMemory,
  shown,
} from '../harness.mjs';
import { bound, mapValues, market, shuffled } from '../market.mjs';
import { fasterOf, python } from '../python.mjs';

const FORMULA = 'DECILE(RSI(Close, 14))';
const [SERIES, DAYS] = quick ? [100, 600] : [3000, 2520];
/** Some peers start their averages differently. From this row on they agree with ours to the last bit or so. */
const SETTLED = 500;

const engineOver = async ({ id, date, Close }, options) => (await bound({ id, date, Close }, options))[0];

const settled = (values) => Float64Array.from(values, Number).filter((_, row) => row % DAYS >= SETTLED);
const agrees =
  (read = (values) => values) =>
  async (table, result) =>
    assertClose(settled(table.column('value').toArray()), settled(await read(result)), { tolerance: 0 });

function nodePolars({ day, Close }, series) {
  const ids = pl.Series(
    'id',
    day.map((_, row) => row / DAYS),
  );
  const frame = pl.DataFrame([ids, pl.Series('date', day), pl.Series('Close', Close)]);
  const move = pl.col('Close').diff(1, 'ignore');
  const smooth = (x) => x.ewmMean(1 / 14, false);
  const rsi = smooth(move.add(move.abs())).div(smooth(move.abs())).mul(50).over('id').alias('rsi');
  const place = pl.col('rsi').rank({ method: 'ordinal', descending: true }).over('date').cast(pl.Float64);
  const query = frame.lazy().withColumn(rsi).select(place.sub(1).mul(10).div(series).floor().add(1).alias('value'));
  return { run: () => query.collectSync(), check: agrees((result) => result.getColumn('value').toArray()) };
}

// SQL and Arquero have no recurrence. Running sums with growing weights give the same ratio, and stay finite here.
async function duckDb({ Close }) {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run('CREATE TABLE prices (id INTEGER, date INTEGER, close DOUBLE)');
  const appender = await connection.createAppender('prices');
  for (const [row, close] of Close.entries()) {
    appender.appendInteger(Math.floor(row / DAYS));
    appender.appendInteger(row % DAYS);
    appender.appendDouble(close);
    appender.endRow();
  }
  appender.closeSync();
  const sql = `CREATE OR REPLACE TEMP TABLE result AS
    WITH moves AS (SELECT id, date, (close - lag(close) OVER (PARTITION BY id ORDER BY date)) * pow(14 / 13, date) AS move FROM prices),
    rsi AS (SELECT id, date, sum(greatest(move, 0)) OVER w / sum(abs(move)) OVER w AS rsi FROM moves
      WINDOW w AS (PARTITION BY id ORDER BY date ROWS UNBOUNDED PRECEDING))
    SELECT id, date, ntile(10) OVER (PARTITION BY date ORDER BY rsi DESC)::INTEGER AS value FROM rsi`;
  const read = async () =>
    (await connection.runAndReadAll('SELECT value FROM result ORDER BY id, date')).getColumns()[0];
  return { run: () => connection.run(sql), check: agrees(read) };
}

function arquero({ id, day, Close }) {
  const table = aq.table({ id, day, Close });
  const run = () =>
    table
      .groupby('id')
      .derive({ move: '(d.Close - op.lag(d.Close, 1, 0)) * op.pow(14 / 13, d.day)' })
      .derive({ rsi: aq.rolling('op.sum(op.greatest(d.move, 0)) / op.sum(op.abs(d.move))') })
      .groupby('day')
      .orderby(aq.desc('rsi'))
      .derive({ value: 'op.ntile(10)' });
  return { run, check: agrees((result) => result.unorder().array('value')) };
}

function tradingSignals({ Close }, series) {
  const run = () => {
    const indicators = Array.from({ length: series }, () => new RSI(14));
    const [deciles, rsi] = [new Uint8Array(Close.length), new Float64Array(series)];
    for (let day = 0; day < DAYS; day++) {
      for (let s = 0; s < series; s++) rsi[s] = indicators[s].add(Close[s * DAYS + day]) ?? Number.NaN;
      const sorted = rsi.toSorted();
      for (let s = 0; s < series; s++) {
        let decile = 1;
        for (let edge = 1; edge < 10; edge++) decile += rsi[s] < sorted[(edge * series) / 10];
        deciles[s * DAYS + day] = decile;
      }
    }
    return deciles;
  };
  return { run, check: agrees() };
}

// The harness holds a live heap of the size of the ids and Dates, so they are made only when they are needed.
const bars = market(SERIES, DAYS, 1, { labels: false });
const labelled = () => market(SERIES, DAYS);
const rows = SERIES * DAYS;

const engine = await engineOver(labelled());
const ours = () => engine.history(FORMULA);

/** The same columns in order of date and then id. */
const byDate = (columns) =>
  mapValues(columns, (cells) => cells.map((_, row) => cells[(row % SERIES) * DAYS + Math.floor(row / SERIES)]));

/** The medians of what first-calls.mjs measures, over some processes. */
function firstCalls() {
  const args = ['--expose-gc', join(import.meta.dirname, '../first-calls.mjs'), FORMULA, SERIES, DAYS];
  const runs = Array.from({ length: quick ? 1 : 7 }, () => JSON.parse(execFileSync(process.execPath, args)));
  return mapValues(runs[0], (_, key) => median(runs.map((run) => run[key])));
}

if (selected('native peers')) {
  const settings = { job: 'deciles', series: SERIES, days: DAYS, seconds: 4 };
  const measured = python('deciles.py', { Close: bars.Close }, settings);
  const { Polars } = measured;
  const { first, second, bytes } = firstCalls();
  report('native peers, first call', shown(first), { ms: first });
  report('native peers, second call', shown(second), { ms: second });
  reportTarget('memory added by the first call', bytes / rows, { most: 6, unit: ' bytes a row' });

  holdLiveHeap();
  const before = await settledMemory();
  const peers = {
    'TA-Lib with NumPy': { ...fasterOf(measured, 'TA-Lib'), check: agrees() },
    Polars: { ...Polars, check: agrees() },
  };
  const { ratios } = await compare('native peers', { rows, ours, peers, seconds: settings.seconds });
  const warmBytes = ((await settledMemory()) - before) / rows;
  reportTarget('memory held after many calls', warmBytes, { most: 6, unit: ' bytes a row' });
  await compare('native peers, with toArray', { rows, ours: async () => (await ours()).column('value').toArray() });
  // The same three stages, from id order to time order and back to a byte a row, with next to nothing to compute.
  await compare('native peers, at the least: its stages alone', {
    rows,
    ours: () => engine.history('Close > CS_MAX(Close)'),
    peers: mapValues(peers, (peer) => ({ ...peer, check: () => {} })),
    seconds: settings.seconds,
  });
  if (Polars) {
    reportTarget('the main job, warm, beside Polars', ratios.Polars, { least: 20 });
    reportTarget('the main job, warm, beside TA-Lib with NumPy', ratios['TA-Lib with NumPy'], { least: 3 });
    reportTarget("the main job's first call, beside Polars' warm one", Polars.ms / first, { least: 5 });
  }

  for (const [order, arrange] of Object.entries({ id: (columns) => columns, date: byDate })) {
    const { id, date, Close } = labelled();
    const columns = arrange({ id, date, Close });
    const name = `native peers, from and bind in ${order} order`;
    const { ms } = await compare(name, { rows, ours: () => engineOver(columns), seconds: settings.seconds });
    if (Polars) reportTarget(`from and bind in ${order} order, beside Polars' query`, Polars.ms / ms, { least: 2 });
  }
}

if (selected('Node peers')) {
  const peers = { 'nodejs-polars': { ...nodePolars(bars, SERIES), target: 10 }, DuckDB: await duckDb(bars) };
  await compare('Node peers', { rows, ours, peers, iterations: 3 });
}

if (selected('JavaScript peers, a tenth of the series')) {
  const few = market(SERIES / 10, DAYS);
  const small = await engineOver(few);
  const peers = { Arquero: arquero(few), 'trading-signals': tradingSignals(few, SERIES / 10) };
  await compare('JavaScript peers, a tenth of the series', {
    rows: rows / 10,
    ours: () => small.history(FORMULA),
    peers,
  });
}

if (selected('threads')) {
  const [one, two] = [await engineOver(labelled(), { threads: 1 }), await engineOver(labelled(), { threads: 2 })];
  const single = {
    run: () => one.history(FORMULA),
    check: agrees((table) => table.column('value').toArray()),
    target: 1.6,
  };
  await compare('threads', { rows, ours: () => two.history(FORMULA), peers: { 'one thread': single }, seconds: 4 });
}

await compare('latest', { rows, ours: () => engine.latest(FORMULA, { at: new Date(Date.UTC(2010, 0, DAYS - 1)) }) });

if (selected('bind, shuffled')) {
  const { id, date, day, Close } = shuffled(labelled());
  const arrays = { id: Float64Array.from(id, (name) => name.slice(1)), day: Float64Array.from(day), Close };
  const { Polars } = python('deciles.py', arrays, { job: 'sort', series: SERIES, days: DAYS, iterations: 3 });
  const check = async (sorted, closes) =>
    assertClose((await sorted.history('Close')).column('value').toArray(), closes);
  const peers = { 'Polars sort': { ...Polars, check, target: 1 } };
  await compare('bind, shuffled', { rows, ours: () => engineOver({ id, date, Close }), peers, iterations: 3 });
}
