// The peer: nodejs-polars behind Hono, computing each id's newest decile of RSI for every request.
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import pl from 'nodejs-polars';

const prices = pl.readCSV(process.argv[2]).withColumn(pl.col('id').cast(pl.Categorical));

/** Wilder's averages forget their start, so the last rows of each id are enough, to the last digit that counts. */
const RECENT = 500;

async function newest(n) {
  const change = pl.col('Close').tail(RECENT).diff(1, 'drop');
  const average = (moves) => moves.ewmMean(1 / n, false, 1, false, false).last();
  const [gain, size] = [average(change.add(change.abs()).div(2)), average(change.abs())];
  const rsi = await prices
    .lazy()
    .groupBy('id')
    .agg(pl.col('date').last().alias('time'), gain.div(size).alias('rsi'))
    .collect();
  const rank = pl.col('rsi').rank({ method: 'ordinal', descending: true }).cast(pl.Float64);
  const decile = rank.sub(1).mul(10).div(rsi.height).floor().add(1).alias('value');
  return rsi.select(pl.col('id').cast(pl.Utf8), 'time', decile).sort('id');
}

const app = new Hono().post('/query', async (context) => {
  const n = Number(/\d+/.exec((await context.req.json()).formula)[0]);
  const rows = (await newest(n)).writeJSON({ format: 'json' });
  return context.body(`{"epoch":0,"rows":${rows}}`, 200, { 'Content-Type': 'application/json' });
});
serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => console.log(`http://127.0.0.1:${port}`));
